find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(webkind_command ${sources})
set_target_properties(webkind_command PROPERTIES OUTPUT_NAME webkind)
target_include_directories(webkind_command PRIVATE .)
target_include_directories(webkind_command SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_compile_definitions(webkind_command PRIVATE CPPHTTPLIB_LISTEN_BACKLOG=1024)
target_link_libraries(webkind_command PRIVATE webkind CLI11::CLI11 fmt::fmt simdjson::simdjson)
embed_text(webkind_command serve/page.html serve/openapi.json)
# These gain little from the time that optimising their libraries takes.
set_source_files_properties(webkind/arguments.cpp serve/server.cpp PROPERTIES COMPILE_OPTIONS -O1)

add_dependencies(webkind_command webkind_curl webkind_re2 webkind_vips webkind_onnx)
add_custom_target(webkind_with_training DEPENDS webkind_command webkind_torch)
install(TARGETS webkind_command)
