================================================================================
MSG: rosgraph_msgs/Clock
builtin_interfaces/Time clock
