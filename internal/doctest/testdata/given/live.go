package given

var (
	ctx            context.Context
	id             uint64
	source         [16]byte
	request        std_srvs.SetBoolRequest
	payload, frame []byte
	imu            sensor_msgs.Imu
	channel        struct{ SchemaName, SchemaEncoding, Schema string }
)
