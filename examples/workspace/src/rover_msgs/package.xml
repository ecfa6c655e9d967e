<?xml version="1.0"?>
<package format="3">
  <name>rover_msgs</name>
  <version>1.0.0</version>
  <description>Messages of an example rover</description>
</package>
