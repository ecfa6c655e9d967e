================================================================================
MSG: actionlib_msgs/GoalID
builtin_interfaces/Time stamp
string id
================================================================================
MSG: actionlib_msgs/GoalStatus
uint8 PENDING=0
uint8 ACTIVE=1
uint8 PREEMPTED=2
uint8 SUCCEEDED=3
uint8 ABORTED=4
uint8 REJECTED=5
uint8 PREEMPTING=6
uint8 RECALLING=7
uint8 RECALLED=8
uint8 LOST=9
GoalID goal_id
uint8 status
string text
================================================================================
MSG: actionlib_msgs/GoalStatusArray
std_msgs/Header header
GoalStatus[] status_list
