================================================================================
MSG: diagnostic_msgs/DiagnosticArray
std_msgs/Header header
DiagnosticStatus[] status
================================================================================
MSG: diagnostic_msgs/DiagnosticStatus
byte OK=0
byte WARN=1
byte ERROR=2
byte STALE=3
byte level
string name
string message
string hardware_id
KeyValue[] values
================================================================================
MSG: diagnostic_msgs/KeyValue
string key
string value
================================================================================
SRV: diagnostic_msgs/AddDiagnostics
string load_namespace
---
bool success
string message
================================================================================
SRV: diagnostic_msgs/SelfTest
---
string id
byte passed
DiagnosticStatus[] status
