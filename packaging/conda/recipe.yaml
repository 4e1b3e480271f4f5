# usage: rattler-build build --recipe packaging/conda
# The versions follow environment.yml.
package:
  name: webkind
  version: 0.3.0

source:
  path: ../..

build:
  number: 0
  script:
    - cmake -S . -B conda-build -G Ninja ${CMAKE_ARGS} -DCMAKE_PREFIX_PATH="$PREFIX"
      -DWEBKIND_BUILD_TESTS=OFF -DWEBKIND_BUILD_PYTHON=OFF
    - cmake --build conda-build --target webkind_with_training --parallel "$CPU_COUNT"
    - cmake --install conda-build --strip

requirements:
  build:
    - gxx_linux-64 15.*
    - sysroot_linux-64 2.28.*
    - cmake
    - ninja
    - pkg-config
  host:
    - brotli 1.2.*
    - cli11 2.7.*
    - cpp-httplib 0.43.*
    - expat
    - fmt 12.2.*
    - glib
    - icu 78.*
    - libcurl >=8.23,<9
    - libdeflate 1.25.*
    - libhwy 1.4.*
    - libparquet 23.0.0.*
    - libarrow 23.0.0.*
    - libpsl 0.23.*
    - libsqlite 3.*
    - libtorch ==2.8.0 cpu_mkl*
    - libvips 8.18.*
    - libxml2-devel 2.15.*
    - minizip 4.0.*
    - onnxruntime-cpp ==1.24.2 *cpu*
    - re2 2025.11.05.*
    - simdjson 4.6.*
    - simdutf 8.2.*
    - tomlplusplus 3.*
    - xxhash 0.8.*
    - zlib-ng 2.3.*
    - zstd 1.5.*

tests:
  - script:
      - webkind url espn.com | grep Sports
      - webkind train examples/labelled-hosts.csv --output shops.safetensors
    files:
      source:
        - examples/labelled-hosts.csv

about:
  summary: Says what kind of thing is on the web, from a URL, a page or a form
  license: MIT AND CC-BY-SA-4.0
  license_file: LICENSE
