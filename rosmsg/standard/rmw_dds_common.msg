================================================================================
MSG: rmw_dds_common/Gid
char[16] data
================================================================================
MSG: rmw_dds_common/NodeEntitiesInfo
string<=256 node_namespace
string<=256 node_name
Gid[] reader_gid_seq
Gid[] writer_gid_seq
================================================================================
MSG: rmw_dds_common/ParticipantEntitiesInfo
Gid gid
NodeEntitiesInfo[] node_entities_info_seq
