================================================================================
MSG: nav_msgs/GridCells
std_msgs/Header header
float32 cell_width
float32 cell_height
geometry_msgs/Point[] cells
================================================================================
MSG: nav_msgs/MapMetaData
builtin_interfaces/Time map_load_time
float32 resolution
uint32 width
uint32 height
geometry_msgs/Pose origin
================================================================================
MSG: nav_msgs/OccupancyGrid
std_msgs/Header header
MapMetaData info
int8[] data
================================================================================
MSG: nav_msgs/Odometry
std_msgs/Header header
string child_frame_id
geometry_msgs/PoseWithCovariance pose
geometry_msgs/TwistWithCovariance twist
================================================================================
MSG: nav_msgs/Path
std_msgs/Header header
geometry_msgs/PoseStamped[] poses
================================================================================
MSG: nav_msgs/Goals
std_msgs/Header header
geometry_msgs/PoseStamped[] goals
================================================================================
MSG: nav_msgs/Trajectory
std_msgs/Header header
TrajectoryPoint[] points
================================================================================
MSG: nav_msgs/TrajectoryPoint
std_msgs/Header header
geometry_msgs/Pose pose
geometry_msgs/Twist velocity
geometry_msgs/Accel acceleration
geometry_msgs/Wrench effort
================================================================================
SRV: nav_msgs/GetMap
---
OccupancyGrid map
================================================================================
SRV: nav_msgs/GetPlan
geometry_msgs/PoseStamped start
geometry_msgs/PoseStamped goal
float32 tolerance
---
Path plan
================================================================================
SRV: nav_msgs/LoadMap
string map_url
---
uint8 RESULT_SUCCESS=0
uint8 RESULT_MAP_DOES_NOT_EXIST=1
uint8 RESULT_INVALID_MAP_DATA=2
uint8 RESULT_INVALID_MAP_METADATA=3
uint8 RESULT_UNDEFINED_FAILURE=255
nav_msgs/OccupancyGrid map
uint8 result
================================================================================
SRV: nav_msgs/SetMap
nav_msgs/OccupancyGrid map
geometry_msgs/PoseWithCovarianceStamped initial_pose
---
bool success
