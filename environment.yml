name: webkind
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Build
  - cxx-compiler=2.0.0
  - cmake=4.4.4
  - ninja=1.13.2
  - pkg-config=0.29.2
  # Libraries
  - cli11=2.7.2
  - fmt=12.2.0
  - icu=78.3
  - libhwy=1.4.0
  - libpsl=0.23.1
  - libtorch=2.8.0=cpu_mkl*
  - libxml2-devel=2.15.4
  - simdjson=4.6.11
  - xxhash=0.8.3
  - zlib=1.3.2
  - zstd=1.5.7
  # Tests and checks
  - clang-22=22.1.5
  - clang-tools=22.1.0
  - gtest=1.18.0
  - mypy=2.3.0
  - python=3.11
  - ruff=0.16.9
