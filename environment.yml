name: webkind
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler=2.0.0
  - cmake=4.4.4
  - ninja=1.13.2
  - patchelf=0.19.2
  - pkg-config=0.29.2
  # The packages run wherever the C library is at least this old.
  - sysroot_linux-64=2.28
  # Libraries
  - brotli=1.2.1
  - cli11=2.7.2
  - cpp-httplib=0.43.2
  - expat=2.8.5
  - fmt=12.2.0
  - glib=2.90.0
  - icu=78.3
  - libcurl=8.23.0
  - libdeflate=1.25
  - libhwy=1.4.0
  - libparquet=23.0.0
  - libpsl=0.23.1
  - libsqlite=3.54.1
  - libtorch=2.8.0=cpu_mkl*
  - libvips=8.18.2
  - libxml2-devel=2.15.4
  - minizip=4.0.9
  - nanobind=2.12.0
  - onnxruntime-cpp=1.24.2=*cpu*
  - re2=2025.11.05
  - simdjson=4.6.11
  - simdutf=8.2.0
  - tomlplusplus=3.3.0
  - xxhash=0.8.3
  - zlib-ng=2.3.3
  - zstd=1.5.7
  # Tests and checks
  - clang-22=22.1.5
  - clang-tools=22.1.0
  - gtest=1.18.0
  - huggingface_hub=1.32.0
  - mypy=2.3.0
  - python=3.11
  - ruff=0.16.9
