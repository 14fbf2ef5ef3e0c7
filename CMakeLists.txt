cmake_minimum_required(VERSION 3.20)
project(curious_agent NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

ament_python_install_package(curious_agent)
ament_python_install_package(sim_bridge)
install(DIRECTORY launch DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

ament_package()
