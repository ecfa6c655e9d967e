================================================================================
MSG: rcl_interfaces/FloatingPointRange
float64 from_value
float64 to_value
float64 step
================================================================================
MSG: rcl_interfaces/IntegerRange
int64 from_value
int64 to_value
uint64 step
================================================================================
MSG: rcl_interfaces/ListParametersResult
string[] names
string[] prefixes
================================================================================
MSG: rcl_interfaces/Log
uint8 DEBUG=10
uint8 INFO=20
uint8 WARN=30
uint8 ERROR=40
uint8 FATAL=50
builtin_interfaces/Time stamp
uint8 level
string name
string msg
string file
string function
uint32 line
================================================================================
MSG: rcl_interfaces/LoggerLevel
uint8 LOG_LEVEL_UNKNOWN=0
uint8 LOG_LEVEL_DEBUG=10
uint8 LOG_LEVEL_INFO=20
uint8 LOG_LEVEL_WARN=30
uint8 LOG_LEVEL_ERROR=40
uint8 LOG_LEVEL_FATAL=50
string name
uint32 level
================================================================================
MSG: rcl_interfaces/Parameter
string name
ParameterValue value
================================================================================
MSG: rcl_interfaces/ParameterDescriptor
string name
uint8 type
string description
string additional_constraints
bool read_only false
bool dynamic_typing false
FloatingPointRange[<=1] floating_point_range
IntegerRange[<=1] integer_range
================================================================================
MSG: rcl_interfaces/ParameterEvent
builtin_interfaces/Time stamp
string node
Parameter[] new_parameters
Parameter[] changed_parameters
Parameter[] deleted_parameters
================================================================================
MSG: rcl_interfaces/ParameterEventDescriptors
ParameterDescriptor[] new_parameters
ParameterDescriptor[] changed_parameters
ParameterDescriptor[] deleted_parameters
================================================================================
MSG: rcl_interfaces/ParameterType
uint8 PARAMETER_NOT_SET=0
uint8 PARAMETER_BOOL=1
uint8 PARAMETER_INTEGER=2
uint8 PARAMETER_DOUBLE=3
uint8 PARAMETER_STRING=4
uint8 PARAMETER_BYTE_ARRAY=5
uint8 PARAMETER_BOOL_ARRAY=6
uint8 PARAMETER_INTEGER_ARRAY=7
uint8 PARAMETER_DOUBLE_ARRAY=8
uint8 PARAMETER_STRING_ARRAY=9
================================================================================
MSG: rcl_interfaces/ParameterValue
uint8 type
bool bool_value
int64 integer_value
float64 double_value
string string_value
byte[] byte_array_value
bool[] bool_array_value
int64[] integer_array_value
float64[] double_array_value
string[] string_array_value
================================================================================
MSG: rcl_interfaces/SetLoggerLevelsResult
bool successful
string reason
================================================================================
MSG: rcl_interfaces/SetParametersResult
bool successful
string reason
================================================================================
SRV: rcl_interfaces/DescribeParameters
string[] names
---
ParameterDescriptor[] descriptors
================================================================================
SRV: rcl_interfaces/GetLoggerLevels
string[] names
---
LoggerLevel[] levels
================================================================================
SRV: rcl_interfaces/GetParameterTypes
string[] names
---
uint8[] types
================================================================================
SRV: rcl_interfaces/GetParameters
string[] names
---
ParameterValue[] values
================================================================================
SRV: rcl_interfaces/ListParameters
uint64 DEPTH_RECURSIVE=0
string[] prefixes
uint64 depth
---
ListParametersResult result
================================================================================
SRV: rcl_interfaces/SetLoggerLevels
LoggerLevel[] levels
---
SetLoggerLevelsResult[] results
================================================================================
SRV: rcl_interfaces/SetParameters
Parameter[] parameters
---
SetParametersResult[] results
================================================================================
SRV: rcl_interfaces/SetParametersAtomically
Parameter[] parameters
---
SetParametersResult result
