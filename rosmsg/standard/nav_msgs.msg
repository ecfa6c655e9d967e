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
