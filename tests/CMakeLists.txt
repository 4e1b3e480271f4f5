find_package(GTest REQUIRED)
find_package(simdjson REQUIRED)
find_package(hwy REQUIRED)
find_package(LibXml2 REQUIRED)
include(GoogleTest)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp */*/*.cpp)
list(FILTER sources EXCLUDE REGEX /tests/fuzz/)
add_executable(webkind_tests ${sources})
compile_by_folder(webkind_tests)
target_include_directories(webkind_tests PRIVATE . ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(webkind_tests PRIVATE
  webkind_internal GTest::gmock_main hwy::hwy LibXml2::LibXml2 simdjson::simdjson)
target_compile_definitions(webkind_tests PRIVATE HWY_COMPILE_ALL_ATTAINABLE WEBKIND_NM="${CMAKE_NM}"
  WEBKIND_SOURCE="${PROJECT_SOURCE_DIR}" WEBKIND_COMMAND="$<TARGET_FILE:webkind_command>")
# The tests spend their time in the library.
target_compile_options(webkind_tests PRIVATE -O0)
precompile(webkind_tests <chrono> <filesystem> <fmt/format.h> <fstream> <future> <gmock/gmock.h> <map> <set>)
add_dependencies(webkind_tests webkind_with_training)
gtest_discover_tests(webkind_tests DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)

add_subdirectory(fuzz)
