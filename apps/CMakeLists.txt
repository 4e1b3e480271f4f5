find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)

add_executable(webkind_command webkind/main.cpp webkind/arguments.cpp webkind/console.cpp)
set_target_properties(webkind_command PROPERTIES OUTPUT_NAME webkind)
target_link_libraries(webkind_command PRIVATE webkind CLI11::CLI11 fmt::fmt)
# Parsing a few arguments gains nothing from the time that optimising CLI11 takes.
set_source_files_properties(webkind/arguments.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_dependencies(webkind_command webkind_curl webkind_vips webkind_onnx)
add_custom_target(webkind_with_training DEPENDS webkind_command webkind_torch)
