package given

type (
	Position struct{ X, Y float64 }
	Celsius  float32
)
