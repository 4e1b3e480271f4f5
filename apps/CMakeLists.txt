find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(simdjson REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib-ng)
find_path(HTTPLIB_INCLUDE_DIR httplib.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_executable(webkind_command ${sources})
compile_by_folder(webkind_command)
set_target_properties(webkind_command PROPERTIES OUTPUT_NAME webkind)
target_include_directories(webkind_command PRIVATE .)
target_include_directories(webkind_command SYSTEM PRIVATE ${HTTPLIB_INCLUDE_DIR})
target_compile_definitions(webkind_command PRIVATE CPPHTTPLIB_LISTEN_BACKLOG=1024)
target_link_libraries(webkind_command PRIVATE webkind webkind_options CLI11::CLI11 fmt::fmt simdjson::simdjson
  tomlplusplus::tomlplusplus PkgConfig::zlib Threads::Threads)
embed_text(webkind_command serve/page.html serve/openapi.json)

# Optimising the header-only libraries in these files is slow and gains little.
set_source_files_properties(webkind/arguments.cpp webkind/config_file.cpp serve/server.cpp
  PROPERTIES COMPILE_OPTIONS -O1)
compile_unit(webkind_command frame COLD serve webkind/arguments.cpp webkind/completion.cpp
  webkind/config_file.cpp webkind/help.cpp)

add_dependencies(webkind_command webkind_curl webkind_chromium webkind_re2 webkind_zip webkind_parquet
  webkind_vips webkind_onnx)
add_custom_target(webkind_with_training DEPENDS webkind_command webkind_torch)
install(TARGETS webkind_command)

# The command describes itself, so these cannot drift from its flags.
function(install_output_of arguments path)
  cmake_path(GET path PARENT_PATH folder)
  add_custom_command(TARGET webkind_command POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E make_directory ${PROJECT_BINARY_DIR}/${folder}
    COMMAND webkind_command ${arguments} > ${PROJECT_BINARY_DIR}/${path})
  install(FILES ${PROJECT_BINARY_DIR}/${path} DESTINATION ${folder})
endfunction()
install_output_of(manual share/man/man1/webkind.1)
install_output_of("completion;bash" share/bash-completion/completions/webkind)
install_output_of("completion;zsh" share/zsh/site-functions/_webkind)
install_output_of("completion;fish" share/fish/vendor_completions.d/webkind.fish)
install(FILES ${PROJECT_SOURCE_DIR}/packaging/webkind.service DESTINATION share/webkind)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/packaging/school DESTINATION share/webkind)
install(FILES ${PROJECT_SOURCE_DIR}/examples/school.toml ${PROJECT_SOURCE_DIR}/examples/wrappers-deny.txt
  DESTINATION share/webkind/school)
