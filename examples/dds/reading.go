package main

// Reading is a later version of the type in testdata/demo.idl: it adds Note.
type Reading struct {
	_       struct{} `cdr:"appendable,name=demo::Reading"`
	Source  Source   `cdr:"key"`
	Quality uint8
	Level   Level
	Tags    []string
	Note    string
}

// Source names a sensor.
type Source struct {
	_    struct{} `cdr:"name=demo::Source"`
	ID   uint32   `cdr:"key"`
	Site string   `cdr:"key"`
}

// Level is what a sensor measured.
type Level struct {
	_       struct{} `cdr:"union,name=demo::Level"`
	Kind    int32    `cdr:"discriminator"`
	Analog  float64  `cdr:"case=1"`
	Digital bool     `cdr:"case=2"`
}
