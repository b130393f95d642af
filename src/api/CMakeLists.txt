dtplan_module(api USES analysis)

# The library that is installed, linked from the objects that the program is made of. Sanitizers' builds install nothing.
if(NOT DTPLAN_SANITIZERS)
  add_library(dtplan_library SHARED $<TARGET_OBJECTS:dtplan_api>)
  target_link_libraries(dtplan_library PRIVATE dtplan_analysis)
  target_compile_features(dtplan_library INTERFACE cxx_std_17)
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  if(APPLE)  # its linker reads no version script, and refuses undefined symbols by default
    target_link_options(dtplan_library PRIVATE LINKER:-exported_symbol,_dtplan_plan LINKER:-exported_symbol,_dtplan_free)
  else()
    target_link_options(dtplan_library PRIVATE LINKER:--version-script=${exports},--no-undefined)
  endif()
  # A minor release may add members to the API's structs, which changes the bytes that cross.
  set_target_properties(dtplan_library PROPERTIES
    OUTPUT_NAME dtplan EXPORT_NAME dtplan LINK_DEPENDS ${exports}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  dtplan_link_self_contained(dtplan_library)
endif()
