================================================================================
MSG: geographic_msgs/BoundingBox
GeoPoint min_pt
GeoPoint max_pt
================================================================================
MSG: geographic_msgs/GeoPath
std_msgs/Header header
geographic_msgs/GeoPoseStamped[] poses
================================================================================
MSG: geographic_msgs/GeoPoint
float64 latitude
float64 longitude
float64 altitude
================================================================================
MSG: geographic_msgs/GeoPointStamped
std_msgs/Header header
geographic_msgs/GeoPoint position
================================================================================
MSG: geographic_msgs/GeoPose
GeoPoint position
geometry_msgs/Quaternion orientation
================================================================================
MSG: geographic_msgs/GeoPoseStamped
std_msgs/Header header
geographic_msgs/GeoPose pose
================================================================================
MSG: geographic_msgs/GeoPoseWithCovariance
GeoPose pose
float64[36] covariance
================================================================================
MSG: geographic_msgs/GeoPoseWithCovarianceStamped
std_msgs/Header header
geographic_msgs/GeoPoseWithCovariance pose
================================================================================
MSG: geographic_msgs/GeographicMap
std_msgs/Header header
unique_identifier_msgs/UUID id
BoundingBox bounds
WayPoint[] points
MapFeature[] features
KeyValue[] props
================================================================================
MSG: geographic_msgs/GeographicMapChanges
std_msgs/Header header
GeographicMap diffs
unique_identifier_msgs/UUID[] deletes
================================================================================
MSG: geographic_msgs/KeyValue
string key
string value
================================================================================
MSG: geographic_msgs/MapFeature
unique_identifier_msgs/UUID id
unique_identifier_msgs/UUID[] components
KeyValue[] props
================================================================================
MSG: geographic_msgs/RouteNetwork
std_msgs/Header header
unique_identifier_msgs/UUID id
BoundingBox bounds
WayPoint[] points
RouteSegment[] segments
KeyValue[] props
================================================================================
MSG: geographic_msgs/RoutePath
std_msgs/Header header
unique_identifier_msgs/UUID network
unique_identifier_msgs/UUID[] segments
KeyValue[] props
================================================================================
MSG: geographic_msgs/RouteSegment
unique_identifier_msgs/UUID id
unique_identifier_msgs/UUID start
unique_identifier_msgs/UUID end
KeyValue[] props
================================================================================
MSG: geographic_msgs/WayPoint
unique_identifier_msgs/UUID id
GeoPoint position
KeyValue[] props
================================================================================
SRV: geographic_msgs/GetGeoPath
geographic_msgs/GeoPoint start
geographic_msgs/GeoPoint goal
---
bool success
string status
geographic_msgs/GeoPath plan
unique_identifier_msgs/UUID network
unique_identifier_msgs/UUID start_seg
unique_identifier_msgs/UUID goal_seg
float64 distance
================================================================================
SRV: geographic_msgs/GetGeographicMap
string url
BoundingBox bounds
---
bool success
string status
GeographicMap map
================================================================================
SRV: geographic_msgs/GetRoutePlan
unique_identifier_msgs/UUID network
unique_identifier_msgs/UUID start
unique_identifier_msgs/UUID goal
---
bool success
string status
RoutePath plan
================================================================================
SRV: geographic_msgs/UpdateGeographicMap
GeographicMapChanges updates
---
bool success
string status
