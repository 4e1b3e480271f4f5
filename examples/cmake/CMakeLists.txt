cmake_minimum_required(VERSION 3.25)
project(topic LANGUAGES CXX)

find_package(webkind 0.1 REQUIRED)
add_executable(topic topic.cpp)
target_link_libraries(topic PRIVATE webkind::webkind)
