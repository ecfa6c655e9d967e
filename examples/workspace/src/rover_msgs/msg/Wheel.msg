# The state of one wheel.
string<=16 name
float32 speed     # rad/s
