package given

var codec *dynamic.Codec
