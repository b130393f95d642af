# Builds ANTLR's C++ runtime for the platforms that conda-forge has no package for. scripts/environment.sh runs it.
cmake_minimum_required(VERSION 3.28)
project(antlr-runtime LANGUAGES CXX)

# The version must be the one in environment.yml. The checksum is the one in conda-forge's recipe.
# The archive's own CMake files are left out, since CMake 4 refuses them.
include(FetchContent)
FetchContent_Declare(antlr
  URL https://www.antlr.org/download/antlr4-cpp-runtime-4.13.1-source.zip
  URL_HASH SHA256=d350e09917a633b738c68e1d6dc7d7710e91f4d6543e154a78bb964cfd8eb4de
  INACTIVITY_TIMEOUT 60
  SOURCE_SUBDIR none)
FetchContent_MakeAvailable(antlr)

set(folder ${antlr_SOURCE_DIR}/runtime/src)
file(GLOB_RECURSE sources ${folder}/*.cpp)
add_library(antlr4-runtime STATIC ${sources})
target_include_directories(antlr4-runtime PRIVATE ${folder})
# The profiler uses <chrono> without including it.
target_compile_options(antlr4-runtime PRIVATE -w "SHELL:-include chrono")
set_target_properties(antlr4-runtime PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON)

# The library goes last, because its presence tells ./dev that this finished.
install(DIRECTORY ${folder}/ DESTINATION include/antlr4-runtime FILES_MATCHING PATTERN *.h)
install(TARGETS antlr4-runtime ARCHIVE DESTINATION lib)
