find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
  OPTIONAL_COMPONENTS Development.SABIModule)
file(GLOB nanobind_folder ${CMAKE_PREFIX_PATH}/lib/python*/site-packages/nanobind/cmake)
find_package(nanobind CONFIG REQUIRED HINTS ${nanobind_folder})

# nanobind keeps to the stable ABI from Python 3.12 on. Older ones each need their own module.
nanobind_add_module(_core STABLE_ABI NB_SUPPRESS_WARNINGS core.cpp)
set(binding nanobind-static)
if(TARGET nanobind-static-abi3)
  set(binding nanobind-static-abi3)
endif()
set_target_properties(_core ${binding} PROPERTIES EXCLUDE_FROM_ALL ON)
target_link_libraries(_core PRIVATE webkind webkind_options)
# arrow/c/abi.h defines the structs of Arrow's C data interface, which need no library.
find_path(ARROW_INCLUDE_DIR arrow/c/abi.h REQUIRED)
target_include_directories(_core SYSTEM PRIVATE ${ARROW_INCLUDE_DIR})
target_compile_options(${binding} PRIVATE -w)
install(TARGETS _core DESTINATION lib COMPONENT python EXCLUDE_FROM_ALL)
