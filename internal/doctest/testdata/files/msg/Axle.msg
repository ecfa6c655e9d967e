Wheel[2] wheels
