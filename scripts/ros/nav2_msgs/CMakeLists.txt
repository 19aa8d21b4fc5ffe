cmake_minimum_required(VERSION 3.20)
project(nav2_msgs)

foreach(dependency ament_cmake builtin_interfaces geometry_msgs rosidl_default_generators)
  find_package(${dependency} REQUIRED)
endforeach()

rosidl_generate_interfaces(${PROJECT_NAME} action/NavigateToPose.action DEPENDENCIES builtin_interfaces geometry_msgs)
ament_package()
