cmake_minimum_required(VERSION 3.28)
if(CMAKE_HOST_APPLE)
  set(CMAKE_OSX_DEPLOYMENT_TARGET 14.0 CACHE STRING "The oldest macOS to run on. Older ones lack std::pmr")
  set(CMAKE_OSX_SYSROOT macosx CACHE STRING "The SDK, which only Apple's own compiler finds by itself")
endif()
project(dtplan VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

option(DTPLAN_TESTS "Build the unit tests" ${PROJECT_IS_TOP_LEVEL})
option(DTPLAN_PRECOMPILED_HEADERS "Precompile the standard headers" OFF)
option(DTPLAN_BATCHES "Compile several files as one, which makes a whole build faster and a small edit slower" OFF)
set(DTPLAN_SANITIZERS "" CACHE STRING "What to give -fsanitize, such as address,undefined")

include(cmake/Dependencies.cmake)
include(cmake/CompilerCache.cmake)
include(cmake/Modules.cmake)
include(cmake/SelfContained.cmake)

# A folder may use only what it links, and links only folders above it in this list.
foreach(folder os base calendar tabular knowledge settings sql rewrite jinja project model catalog resolve compile
               refresh schedule cost pipelines analysis optimize change account api render server cli)
  add_subdirectory(src/${folder})
endforeach()

if(NOT DTPLAN_SANITIZERS)
  include(cmake/Install.cmake)
endif()

if(DTPLAN_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(fuzz)
endif()
