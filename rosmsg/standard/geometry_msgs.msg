================================================================================
MSG: geometry_msgs/Accel
Vector3 linear
Vector3 angular
================================================================================
MSG: geometry_msgs/AccelStamped
std_msgs/Header header
Accel accel
================================================================================
MSG: geometry_msgs/AccelWithCovariance
Accel accel
float64[36] covariance
================================================================================
MSG: geometry_msgs/AccelWithCovarianceStamped
std_msgs/Header header
AccelWithCovariance accel
================================================================================
MSG: geometry_msgs/Inertia
float64 m
Vector3 com
float64 ixx
float64 ixy
float64 ixz
float64 iyy
float64 iyz
float64 izz
================================================================================
MSG: geometry_msgs/InertiaStamped
std_msgs/Header header
Inertia inertia
================================================================================
MSG: geometry_msgs/Point
float64 x
float64 y
float64 z
================================================================================
MSG: geometry_msgs/Point32
float32 x
float32 y
float32 z
================================================================================
MSG: geometry_msgs/PointStamped
std_msgs/Header header
Point point
================================================================================
MSG: geometry_msgs/Polygon
Point32[] points
================================================================================
MSG: geometry_msgs/PolygonInstance
Polygon polygon
int64 id
================================================================================
MSG: geometry_msgs/PolygonInstanceStamped
std_msgs/Header header
PolygonInstance polygon
================================================================================
MSG: geometry_msgs/PolygonStamped
std_msgs/Header header
Polygon polygon
================================================================================
MSG: geometry_msgs/Pose
Point position
Quaternion orientation
================================================================================
MSG: geometry_msgs/Pose2D
float64 x
float64 y
float64 theta
================================================================================
MSG: geometry_msgs/PoseArray
std_msgs/Header header
Pose[] poses
================================================================================
MSG: geometry_msgs/PoseStamped
std_msgs/Header header
Pose pose
================================================================================
MSG: geometry_msgs/PoseWithCovariance
Pose pose
float64[36] covariance
================================================================================
MSG: geometry_msgs/PoseWithCovarianceStamped
std_msgs/Header header
PoseWithCovariance pose
================================================================================
MSG: geometry_msgs/Quaternion
float64 x 0
float64 y 0
float64 z 0
float64 w 1
================================================================================
MSG: geometry_msgs/QuaternionStamped
std_msgs/Header header
Quaternion quaternion
================================================================================
MSG: geometry_msgs/Transform
Vector3 translation
Quaternion rotation
================================================================================
MSG: geometry_msgs/TransformStamped
std_msgs/Header header
string child_frame_id
Transform transform
================================================================================
MSG: geometry_msgs/Twist
Vector3 linear
Vector3 angular
================================================================================
MSG: geometry_msgs/TwistStamped
std_msgs/Header header
Twist twist
================================================================================
MSG: geometry_msgs/TwistWithCovariance
Twist twist
float64[36] covariance
================================================================================
MSG: geometry_msgs/TwistWithCovarianceStamped
std_msgs/Header header
TwistWithCovariance twist
================================================================================
MSG: geometry_msgs/Vector3
float64 x
float64 y
float64 z
================================================================================
MSG: geometry_msgs/Vector3Stamped
std_msgs/Header header
Vector3 vector
================================================================================
MSG: geometry_msgs/VelocityStamped
std_msgs/Header header
string body_frame_id
string reference_frame_id
Twist velocity
================================================================================
MSG: geometry_msgs/Wrench
Vector3 force
Vector3 torque
================================================================================
MSG: geometry_msgs/WrenchStamped
std_msgs/Header header
Wrench wrench
================================================================================
MSG: geometry_msgs/VelocityWithCovarianceStamped
std_msgs/Header header
string body_frame_id
string reference_frame_id
TwistWithCovariance velocity
