find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(simdjson REQUIRED)
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libraries REQUIRED IMPORTED_TARGET
  icu-uc libbrotlidec libdeflate libpsl libxml-2.0>=2.14 libxxhash libzstd simdutf sqlite3 zlib-ng)

# The table of options needs only the public headers, so the command and the binding link it too.
file(GLOB option_sources CONFIGURE_DEPENDS options/*.cpp)
add_library(webkind_options STATIC ${option_sources})
compile_by_folder(webkind_options)
target_include_directories(webkind_options PUBLIC ${PROJECT_SOURCE_DIR}/include .)
target_compile_options(webkind_options PRIVATE -O1)
set_target_properties(webkind_options PROPERTIES ARCHIVE_OUTPUT_DIRECTORY internal
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# All other code, for the modules, tests and tools that reach below the public API.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
# The folders of modules are built separately.
list(FILTER sources EXCLUDE REGEX "/(chromium|curl|onnx|parquet|re2|torch|vips|zip)/[^/]*$")
list(REMOVE_ITEM sources ${option_sources})
add_library(webkind_internal STATIC ${sources})
compile_by_folder(webkind_internal)
# Highway includes these files again for each instruction set.
set_source_files_properties(nn/kernels.cpp text/kernels.cpp web/html/html_tokenizer.cpp web/html/word_filter.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(webkind_internal PUBLIC ${PROJECT_SOURCE_DIR}/include .)
set_source_files_properties(base/version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
  COMPILE_DEFINITIONS WEBKIND_VERSION="${PROJECT_VERSION}")
# The flags avoid function calls in the inner loops. Nothing reads errno after a function of
# mathematics.
target_compile_options(webkind_internal PRIVATE -fno-semantic-interposition -fno-plt -fno-math-errno)
target_link_libraries(webkind_internal PUBLIC fmt::fmt webkind_options PRIVATE
  hwy::hwy simdjson::simdjson PkgConfig::libraries Threads::Threads ${CMAKE_DL_LIBS})
set_target_properties(webkind_internal PROPERTIES ARCHIVE_OUTPUT_DIRECTORY internal
  POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
embed_text(webkind_internal report/page.html report/page.css report/page.js
  report/attention.js report/traffic.js report/widgets.js
  web/addresses/platforms.txt web/addresses/wrappers.txt
  web/content/placeholder_signs.txt train/labels/iab_descriptions.txt
  train/labels/domain_forms.txt train/labels/subject_forms.txt)

# The folders of the hot path stay apart: GCC's budget for inlining runs out in a larger unit. So
# does fetch, because a module that calls one function of a unit gets all of it.
compile_unit(webkind_internal train train train/data train/labels train/corpus train/validation)
compile_unit(webkind_internal fetch COLD fetch)
compile_unit(webkind_internal crawl COLD render store crawl site)
compile_unit(webkind_internal reports COLD formats/workbooks eval report)
precompile(webkind_internal <algorithm> <charconv> <chrono> <cmath> <filesystem> <fmt/format.h>
  <functional> <map> <memory> <mutex> <optional> <set> <span> <unordered_map> <variant> <vector>)

set(only_exports LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:-Bsymbolic-functions LINKER:--as-needed)

add_library(webkind SHARED $<TARGET_OBJECTS:webkind_internal>)
add_library(webkind::webkind ALIAS webkind)
target_compile_features(webkind PUBLIC cxx_std_20)
target_include_directories(webkind PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(webkind PRIVATE $<BUILD_LOCAL_INTERFACE:webkind_internal>)
# The pool's threads run the library's code until the process ends, so it is never unloaded.
target_link_options(webkind PRIVATE ${only_exports} LINKER:-z,nodelete)
install(TARGETS webkind EXPORT webkind-targets INCLUDES DESTINATION include)

# The library loads a module when it first needs it.
function(add_module name source)
  add_library(webkind_${name} MODULE ${source})
  target_link_libraries(webkind_${name} PRIVATE webkind_internal ${ARGN})
  target_link_options(webkind_${name} PRIVATE ${only_exports})
  install(TARGETS webkind_${name} DESTINATION lib OPTIONAL)
endfunction()

pkg_check_modules(curl REQUIRED IMPORTED_TARGET libcurl)
add_module(curl fetch/curl/transport.cpp PkgConfig::curl)

file(GLOB chromium_sources CONFIGURE_DEPENDS render/chromium/*.cpp)
add_module(chromium "${chromium_sources}" simdjson::simdjson)
compile_by_folder(webkind_chromium)
embed_text(webkind_chromium render/chromium/serialize.js render/chromium/watch.js)

find_library(RE2_LIBRARY re2 REQUIRED)
add_module(re2 lists/re2/patterns.cpp ${RE2_LIBRARY})

find_library(MINIZIP_LIBRARY minizip REQUIRED)
add_module(zip formats/streams/zip/minizip.cpp ${MINIZIP_LIBRARY})

find_library(ARROW_LIBRARY arrow REQUIRED)
find_library(PARQUET_LIBRARY parquet REQUIRED)
add_module(parquet formats/tables/parquet/files.cpp ${PARQUET_LIBRARY} ${ARROW_LIBRARY} simdjson::simdjson)

pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips)
add_module(vips vision/vips/decoder.cpp PkgConfig::vips)

find_path(ONNX_INCLUDE_DIR onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime/core/session onnxruntime REQUIRED)
find_library(ONNX_LIBRARY onnxruntime REQUIRED)
# Linking would tie the module to a versioned symbol of a library that no wheel may require. So the
# library is loaded first from this list, which a package replaces with its own.
add_module(onnx vision/onnx/session.cpp)
set(onnx_needs ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libwebkind_onnx.so.needs)
file(CONFIGURE OUTPUT ${onnx_needs} CONTENT "@ONNX_LIBRARY@\n")
install(FILES ${onnx_needs} DESTINATION lib)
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
