package robot

type Reading struct {
	Sensor string `cdr:"bound=32"`
}
