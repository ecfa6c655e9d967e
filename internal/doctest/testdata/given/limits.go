package given

var size int
