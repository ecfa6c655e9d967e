float32 radius
