# What building and linting dtplan needs. The black-box tests' tools are in tests/environment.yml.
name: dtplan
channels:
  - conda-forge
dependencies:
  - gxx=15  # [linux-64 linux-aarch64]
  # The oldest glibc that the binary runs on.
  - sysroot_linux-64=2.28  # [linux-64]
  - sysroot_linux-aarch64=2.28  # [linux-aarch64]
  - cmake>=3.28
  - ninja
  - ccache
  # These must be of one version.
  - clang=22.1.0
  - clangxx=22.1.0
  - clang-tools=22.1.0
  - lld=22.1.0
  - compiler-rt=22.1.0
  - llvm-tools=22.1.0
  - antlr=4.13.1
  - antlr-cpp-runtime=4.13.1  # [linux-64]
  - libboost-headers=1.91
  - nlohmann_json=3.12
  - cli11=2.7
  - catch2=3
  - tomlplusplus=3
  - yaml-cpp-static=0.8
  - tzdata  # [osx-arm64]
  # For their headers only: dtplan loads the system's libraries when it first needs them.
  - libcurl
  - openssl=3
