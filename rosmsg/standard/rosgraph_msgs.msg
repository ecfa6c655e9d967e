================================================================================
MSG: rosgraph_msgs/Clock
builtin_interfaces/Time clock
================================================================================
MSG: rosgraph_msgs/Action
string name
Service send_goal
Service get_result
Service cancel_goal
Topic feedback
Topic status
================================================================================
MSG: rosgraph_msgs/Graph
Node[] nodes
================================================================================
MSG: rosgraph_msgs/InterfaceType
string name
TypeHash hash
================================================================================
MSG: rosgraph_msgs/Node
string name
rcl_interfaces/ParameterDescriptor[] parameters
rcl_interfaces/ParameterValue[] parameter_values
Topic[] publishers
Topic[] subscriptions
Service[] service_clients
Service[] service_servers
Action[] action_clients
Action[] action_servers
================================================================================
MSG: rosgraph_msgs/QoSProfile
uint32 depth
builtin_interfaces/Duration deadline
builtin_interfaces/Duration lifespan
uint8 HISTORY_SYSTEM_DEFAULT=0
uint8 HISTORY_KEEP_LAST=1
uint8 HISTORY_KEEP_ALL=2
uint8 HISTORY_UNKNOWN=3
uint8 history
uint8 RELIABILITY_SYSTEM_DEFAULT=0
uint8 RELIABILITY_RELIABLE=1
uint8 RELIABILITY_BEST_EFFORT=2
uint8 RELIABILITY_UNKNOWN=3
uint8 RELIABILITY_BEST_AVAILABLE=4
uint8 reliability
uint8 DURABILITY_SYSTEM_DEFAULT=0
uint8 DURABILITY_TRANSIENT_LOCAL=1
uint8 DURABILITY_VOLATILE=2
uint8 DURABILITY_UNKNOWN=3
uint8 DURABILITY_BEST_AVAILABLE=4
uint8 durability
uint8 LIVELINESS_SYSTEM_DEFAULT=0
uint8 LIVELINESS_AUTOMATIC=1
uint8 LIVELINESS_MANUAL_BY_TOPIC=3
uint8 LIVELINESS_UNKNOWN=4
uint8 LIVELINESS_BEST_AVAILABLE=5
uint8 liveliness
builtin_interfaces/Duration liveliness_lease_duration
================================================================================
MSG: rosgraph_msgs/Service
string name
InterfaceType request_type
QoSProfile request_qos
InterfaceType response_type
QoSProfile response_qos
================================================================================
MSG: rosgraph_msgs/Topic
string name
InterfaceType type
QoSProfile qos
================================================================================
MSG: rosgraph_msgs/TypeHash
uint8 version 1
uint8[32] value
