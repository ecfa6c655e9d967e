package given

var (
	imu   sensor_msgs.Imu
	cloud sensor_msgs.PointCloud2
	frame sensor_msgs.Image
)
