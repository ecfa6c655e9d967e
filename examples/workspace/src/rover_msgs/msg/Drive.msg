# The state of the drive train.
uint8 PARKED=0
uint8 MOVING=1

std_msgs/Header header
uint8 mode
float32 speed_limit 2.5   # m/s
Wheel[] wheels
