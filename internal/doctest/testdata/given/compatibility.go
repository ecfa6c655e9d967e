package given

var payload []byte
