================================================================================
SRV: composition_interfaces/ListNodes
---
string[] full_node_names
uint64[] unique_ids
================================================================================
SRV: composition_interfaces/LoadNode
string package_name
string plugin_name
string node_name
string node_namespace
uint8 log_level
string[] remap_rules
rcl_interfaces/Parameter[] parameters
rcl_interfaces/Parameter[] extra_arguments
---
bool success
string error_message
string full_node_name
uint64 unique_id
================================================================================
SRV: composition_interfaces/UnloadNode
uint64 unique_id
---
bool success
string error_message
