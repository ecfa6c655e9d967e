================================================================================
MSG: rosbag2_interfaces/ReadSplitEvent
string closed_file
string opened_file
string node_name
================================================================================
MSG: rosbag2_interfaces/WriteSplitEvent
string closed_file
string opened_file
string node_name
================================================================================
SRV: rosbag2_interfaces/Burst
uint64 num_messages
---
uint64 actually_burst
================================================================================
SRV: rosbag2_interfaces/GetRate
---
float64 rate
================================================================================
SRV: rosbag2_interfaces/IsDiscoveryRunning
---
bool running
================================================================================
SRV: rosbag2_interfaces/IsPaused
---
bool paused
================================================================================
SRV: rosbag2_interfaces/Pause
---
================================================================================
SRV: rosbag2_interfaces/Play
builtin_interfaces/Time start_offset
builtin_interfaces/Duration playback_duration
builtin_interfaces/Time playback_until_timestamp
---
bool success
================================================================================
SRV: rosbag2_interfaces/PlayNext
---
bool success
================================================================================
SRV: rosbag2_interfaces/Record
string uri
---
int32 return_code
string error_string
================================================================================
SRV: rosbag2_interfaces/Resume
---
================================================================================
SRV: rosbag2_interfaces/Seek
builtin_interfaces/Time time
---
bool success
================================================================================
SRV: rosbag2_interfaces/SetRate
float64 rate
---
bool success
================================================================================
SRV: rosbag2_interfaces/Snapshot
---
bool success
================================================================================
SRV: rosbag2_interfaces/SplitBagfile
---
================================================================================
SRV: rosbag2_interfaces/StartDiscovery
---
int32 return_code
string error_string
================================================================================
SRV: rosbag2_interfaces/Stop
---
================================================================================
SRV: rosbag2_interfaces/StopDiscovery
---
int32 return_code
string error_string
================================================================================
SRV: rosbag2_interfaces/TogglePaused
---
