cmake_minimum_required(VERSION 3.28)
project(webkind VERSION 0.3.0 LANGUAGES CXX)

option(WEBKIND_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEBKIND_BUILD_PYTHON "Offer the Python binding as a target" ${PROJECT_IS_TOP_LEVEL})
option(WEBKIND_COMPILE_BY_FOLDER "Compile the files of each folder together" ON)
include(CMakeDependentOption)
cmake_dependent_option(WEBKIND_COMPILE_IN_UNITS "Join some folders, and precompile headers" ON
  "WEBKIND_COMPILE_BY_FOLDER;CMAKE_BUILD_TYPE STREQUAL Release" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# clang-tidy cannot read the flags of GCC's module scan.
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

# Some packages ask for this later on. The flags would then change, and everything would be built
# again, when CMake runs a second time.
set(THREADS_PREFER_PTHREAD_FLAG ON)

# The build tree has the shape of an installation, so that the library finds its libtorch module
# and its models from its own place.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/webkind)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/models ${PROJECT_BINARY_DIR}/share/webkind/models SYMBOLIC)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers)

# Lets the sources of a target include each file as a string literal, under its name plus ".inc".
function(embed_text target)
  foreach(name ${ARGN})
    file(READ ${name} text)
    file(CONFIGURE OUTPUT embedded/${name}.inc CONTENT "R\"text(@text@)text\"" @ONLY)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${name})
  endforeach()
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/embedded)
endfunction()

# Compiles each folder of a target as one file. Most of the compiler's time goes into the headers
# and templates that the files of a folder share.
function(compile_by_folder target)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder)
    string(MAKE_C_IDENTIFIER ${folder} group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES
    UNITY_BUILD ${WEBKIND_COMPILE_BY_FOLDER} UNITY_BUILD_MODE GROUP UNITY_BUILD_RELOCATABLE ON)
endfunction()

# usage: compile_unit(TARGET NAME [COLD] PATH...)
# Compiles these folders and files as one file, which shares more still. The time of a COLD unit goes
# into libraries or into waiting, so it is optimised less. Name those last, because the linker keeps
# the first copy of each template.
function(compile_unit target name)
  if(NOT WEBKIND_COMPILE_IN_UNITS)
    return()
  endif()
  cmake_parse_arguments(PARSE_ARGV 2 unit COLD "" "")
  list(JOIN unit_UNPARSED_ARGUMENTS | paths)
  get_target_property(sources ${target} SOURCES)
  set(includes "")
  foreach(source ${sources})
    cmake_path(RELATIVE_PATH source OUTPUT_VARIABLE path)
    get_source_file_property(stays_out ${source} SKIP_UNITY_BUILD_INCLUSION)
    if(path MATCHES "^(${paths})(/[^/]*)?$" AND NOT stays_out)
      string(APPEND includes "#include \"${path}\"\n")
      set_source_files_properties(${source} PROPERTIES HEADER_FILE_ONLY ON SKIP_UNITY_BUILD_INCLUSION ON)
    endif()
  endforeach()
  set(unit ${CMAKE_CURRENT_BINARY_DIR}/${name}_unit.cpp)
  file(CONFIGURE OUTPUT ${unit} CONTENT "${includes}")
  target_sources(${target} PRIVATE ${unit})
  set_source_files_properties(${unit} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  if(unit_COLD)
    set_source_files_properties(${unit} PROPERTIES COMPILE_OPTIONS -O1)
  endif()
endfunction()

# usage: precompile(TARGET HEADER...)
# A file that is compiled alone has flags or pragmas of its own, which the headers must get too.
function(precompile target)
  if(NOT WEBKIND_COMPILE_IN_UNITS)
    return()
  endif()
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    get_source_file_property(is_alone ${source} SKIP_UNITY_BUILD_INCLUSION)
    if(is_alone)
      set_source_files_properties(${source} PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
  target_precompile_headers(${target} PRIVATE ${ARGN})
endfunction()

# An installation uses the libraries that it was built with, until scripts/install bundles them.
set(CMAKE_INSTALL_LIBDIR lib)
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib ${CMAKE_BUILD_RPATH})

add_subdirectory(src)
add_subdirectory(apps)
add_subdirectory(bench)
add_subdirectory(models)
if(WEBKIND_BUILD_PYTHON)
  add_subdirectory(python)
endif()
if(WEBKIND_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  # For the linter. The packages' tests build it as an outside project.
  add_executable(example_topic EXCLUDE_FROM_ALL examples/cmake/topic.cpp)
  target_link_libraries(example_topic PRIVATE webkind::webkind)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(webkind-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(EXPORT webkind-targets NAMESPACE webkind:: DESTINATION lib/cmake/webkind)
install(FILES packaging/webkind-config.cmake ${PROJECT_BINARY_DIR}/webkind-config-version.cmake
  DESTINATION lib/cmake/webkind)
install(DIRECTORY include/ TYPE INCLUDE)
install(FILES LICENSE DESTINATION share/webkind)
