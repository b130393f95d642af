dtplan_module(os LIBRARIES Threads::Threads external::boost ${CMAKE_DL_LIBS})

# iconv is part of glibc. macOS has it in a library of the system, which conda-forge's must not replace.
if(APPLE)
  find_library(SYSTEM_ICONV iconv NO_CMAKE_PATH NO_CMAKE_ENVIRONMENT_PATH NO_SYSTEM_ENVIRONMENT_PATH)
  if(SYSTEM_ICONV)
    target_link_libraries(dtplan_os PRIVATE ${SYSTEM_ICONV})
  endif()
endif()
