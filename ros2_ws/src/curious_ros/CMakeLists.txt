cmake_minimum_required(VERSION 3.20)
project(curious_ros NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

ament_python_install_package(${PROJECT_NAME})

# The executables run on the Python that this is built with, so nothing needs to be activated.
get_executable_path(python Python3::Interpreter CONFIGURE)
foreach(node sim_bridge policy learner task_selector robot_bridge stand_in viewer recorder call)
  configure_file(node.in bin/${node} @ONLY)
  install(PROGRAMS ${CMAKE_CURRENT_BINARY_DIR}/bin/${node} DESTINATION lib/${PROJECT_NAME})
endforeach()

ament_package()
