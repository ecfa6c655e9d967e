================================================================================
MSG: tf2_msgs/TF2Error
uint8 NO_ERROR=0
uint8 LOOKUP_ERROR=1
uint8 CONNECTIVITY_ERROR=2
uint8 EXTRAPOLATION_ERROR=3
uint8 INVALID_ARGUMENT_ERROR=4
uint8 TIMEOUT_ERROR=5
uint8 TRANSFORM_ERROR=6
uint8 error
string error_string
================================================================================
MSG: tf2_msgs/TFMessage
geometry_msgs/TransformStamped[] transforms
================================================================================
SRV: tf2_msgs/FrameGraph
---
string frame_yaml
================================================================================
ACTION: tf2_msgs/LookupTransform
string target_frame
string source_frame
builtin_interfaces/Time source_time
builtin_interfaces/Duration timeout
builtin_interfaces/Time target_time
string fixed_frame
bool advanced
---
geometry_msgs/TransformStamped transform
tf2_msgs/TF2Error error
---
