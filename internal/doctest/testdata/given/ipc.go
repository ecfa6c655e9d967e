package given

type (
	Sample struct{ Level float64 }
	Point  struct{ X, Y float64 }
	Polar  struct{ R, Theta float64 }
)

var (
	ctx    context.Context
	sample Sample
	point  Point
	result Polar
)
