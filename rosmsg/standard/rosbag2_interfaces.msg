================================================================================
MSG: rosbag2_interfaces/ReadSplitEvent
string closed_file
string opened_file
string node_name
================================================================================
MSG: rosbag2_interfaces/WriteSplitEvent
string closed_file
string opened_file
string node_name
