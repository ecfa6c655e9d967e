================================================================================
MSG: shape_msgs/Mesh
MeshTriangle[] triangles
geometry_msgs/Point[] vertices
================================================================================
MSG: shape_msgs/MeshTriangle
uint32[3] vertex_indices
================================================================================
MSG: shape_msgs/Plane
float64[4] coef
================================================================================
MSG: shape_msgs/SolidPrimitive
uint8 BOX=1
uint8 SPHERE=2
uint8 CYLINDER=3
uint8 CONE=4
uint8 PRISM=5
uint8 BOX_X=0
uint8 BOX_Y=1
uint8 BOX_Z=2
uint8 SPHERE_RADIUS=0
uint8 CYLINDER_HEIGHT=0
uint8 CYLINDER_RADIUS=1
uint8 CONE_HEIGHT=0
uint8 CONE_RADIUS=1
uint8 PRISM_HEIGHT=0
uint8 type
float64[<=3] dimensions
geometry_msgs/Polygon polygon
