# Links a program or a shared library so that it needs only the system's libraries, and names no folder of this machine.
function(dtplan_link_self_contained target)
  set_target_properties(${target} PROPERTIES SKIP_BUILD_RPATH ON)
  if(DTPLAN_SANITIZERS)
    return()
  endif()
  if(APPLE)
    # The SDK's libc++ stands for the system's. `-lc++` would find conda-forge's first, which users do not have.
    target_link_options(${target} PRIVATE --no-default-config -nostdlib++)
    target_link_libraries(${target} PRIVATE ${CMAKE_OSX_SYSROOT}/usr/lib/libc++.tbd)
    return()
  endif()
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc)
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})  # for libstdc++, before glibc 2.34
  # The configuration file of conda-forge's Clang gives the sysroot, but also a run path into its environment.
  cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH tools)
  file(GLOB sysroot ${tools}/../${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot)
  if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND sysroot)
    target_link_options(${target} PRIVATE --no-default-config --sysroot=${sysroot})
  endif()
endfunction()
