cmake_minimum_required(VERSION 3.20)
project(robot_control_interfaces)

foreach(dependency ament_cmake geometry_msgs rosidl_default_generators)
  find_package(${dependency} REQUIRED)
endforeach()

rosidl_generate_interfaces(${PROJECT_NAME} srv/GetTargetPose.srv DEPENDENCIES geometry_msgs)
ament_package()
