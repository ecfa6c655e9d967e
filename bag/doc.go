// Package bag reads and writes ROS 2 recordings, with no ROS installed.
//
//	b, err := bag.Open("run.mcap")
//	...
//	defer b.Close()
//	for imu, err := range b.Read[sensor_msgs.Imu]("/imu") {
//		...
//		fmt.Println(imu.LogTime, imu.Value.LinearAcceleration.Z)
//	}
//
// It reads MCAP files, SQLite files and bag folders, in log-time order, and writes
// MCAP. Recordings may be untrusted; see [MaxMemory]. The page docs/recordings.md is
// the manual.
//
// # Errors while reading
//
// A loop that goes on after an error gets everything that can still be read. A bad
// definition or a foreign encoding costs its own topic, and a damaged chunk its own
// messages. A recording that is cut short yields every whole message, and then
// [ErrTruncated].
package bag
