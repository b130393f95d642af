# Uses ccache if it is installed, set up so that every checkout on a machine shares its objects.
find_program(CCACHE ccache)
if(NOT CCACHE)
  return()
endif()

# Without `sloppiness`, ccache gives up on every file that uses a precompiled header, and keeps each locale apart.
set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE} sloppiness=pch_defines,time_macros,locale depend_mode=true)
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  return()
endif()

list(APPEND CMAKE_CXX_COMPILER_LAUNCHER base_dir=${PROJECT_SOURCE_DIR} hash_dir=false pch_external_checksum=true)
add_compile_options("SHELL:-Xclang -fno-pch-timestamp" -fdebug-compilation-dir=.)

# A precompiled header holds absolute paths, so it must not be shared. Clang ignores this option; ccache hashes it.
string(MD5 build_folder_id ${PROJECT_BINARY_DIR})
list(APPEND CMAKE_CXX_COMPILE_OPTIONS_CREATE_PCH -frandom-seed=${build_folder_id})

# For the same reason ccache hashes a .sum file in its place. That can be constant: Clang lists every header
# inside a precompiled one among an object's dependencies, and ccache hashes those.
function(dtplan_write_header_sums folder)
  get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
  foreach(target ${targets})
    get_target_property(headers ${target} PRECOMPILE_HEADERS)
    get_target_property(output ${target} BINARY_DIR)
    if(headers)
      file(CONFIGURE OUTPUT ${output}/CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum CONTENT ${target})
    endif()
  endforeach()
  get_directory_property(subfolders DIRECTORY ${folder} SUBDIRECTORIES)
  foreach(subfolder ${subfolders})
    dtplan_write_header_sums(${subfolder})
  endforeach()
endfunction()
cmake_language(DEFER CALL dtplan_write_header_sums ${PROJECT_SOURCE_DIR})
