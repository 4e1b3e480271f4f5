find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
file(GLOB nanobind_folder ${CMAKE_PREFIX_PATH}/lib/python*/site-packages/nanobind/cmake)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folder})

nanobind_add_module(_core NB_SUPPRESS_WARNINGS core.cpp)
set_target_properties(_core nanobind-static PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_libraries(_core PRIVATE webkind)
target_compile_options(nanobind-static PRIVATE -w)
install(TARGETS _core DESTINATION lib COMPONENT python EXCLUDE_FROM_ALL)
