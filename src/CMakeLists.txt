find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET
  icu-uc libbrotlidec libpsl libxml-2.0>=2.14 libxxhash libzstd simdutf sqlite3 zlib-ng)

file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(webkind SHARED ${sources})
add_library(webkind::webkind ALIAS webkind)
target_compile_features(webkind PUBLIC cxx_std_20)
target_include_directories(webkind PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> PRIVATE .)
target_compile_definitions(webkind PRIVATE WEBKIND_VERSION="${PROJECT_VERSION}")
target_compile_options(webkind PRIVATE -fno-semantic-interposition -fvisibility-inlines-hidden)
target_link_options(webkind PRIVATE LINKER:-Bsymbolic-functions)
target_link_libraries(webkind PRIVATE
  fmt::fmt hwy::hwy simdjson::simdjson PkgConfig::libraries Threads::Threads ${CMAKE_DL_LIBS})

embed_text(webkind report/page.html report/page.css report/page.js)

install(TARGETS webkind EXPORT webkind-targets INCLUDES DESTINATION include)

# For the tests and tools that reach below the public API.
add_library(webkind_internal INTERFACE)
target_include_directories(webkind_internal INTERFACE .)
target_link_libraries(webkind_internal INTERFACE webkind fmt::fmt)

# The library loads a module when it first needs it.
function(add_module name source)
  add_library(webkind_${name} MODULE ${source})
  target_link_libraries(webkind_${name} PRIVATE webkind_internal ${ARGN})
  install(TARGETS webkind_${name} DESTINATION lib OPTIONAL)
endfunction()

pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
add_module(curl mine/curl/transport.cpp PkgConfig::curl)

pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips)
add_module(vips vision/vips/decoder.cpp PkgConfig::vips)

find_path(ONNX_INCLUDE_DIR onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime/core/session onnxruntime REQUIRED)
find_library(ONNX_LIBRARY onnxruntime REQUIRED)
add_module(onnx vision/onnx/session.cpp ${ONNX_LIBRARY})
target_include_directories(webkind_onnx SYSTEM PRIVATE ${ONNX_INCLUDE_DIR})

# libtorch's own CMake package asks for Protobuf and MKL headers that the module has no use for.
find_path(TORCH_API_INCLUDE_DIR torch/torch.h PATH_SUFFIXES torch/csrc/api/include REQUIRED)
find_path(TORCH_INCLUDE_DIR ATen/ATen.h REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu REQUIRED)
find_library(TORCH_C10_LIBRARY c10 REQUIRED)
add_module(torch train/torch/learners.cpp ${TORCH_CPU_LIBRARY} ${TORCH_C10_LIBRARY})
target_include_directories(webkind_torch SYSTEM PRIVATE ${TORCH_INCLUDE_DIR} ${TORCH_API_INCLUDE_DIR})
# The time goes into libtorch's kernels, and optimising its headers only slows the build.
target_compile_options(webkind_torch PRIVATE -O1)
