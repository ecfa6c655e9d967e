================================================================================
MSG: builtin_interfaces/Duration
int32 sec
uint32 nanosec
================================================================================
MSG: builtin_interfaces/Time
int32 sec
uint32 nanosec
