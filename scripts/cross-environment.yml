# For ./dev cross. zig is a Clang that carries the headers of macOS and of Linux on other processors.
name: dtplan-cross
channels:
  - conda-forge
dependencies:
  - zig=0.15.2
