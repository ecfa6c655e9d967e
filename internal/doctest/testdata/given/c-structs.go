package given

type (
	Status struct{ Ready uint32 }
	Sample struct{ Level float64 }
	Point  struct{ X, Y float32 }
)

var command Command
var shared, file, payload []byte
