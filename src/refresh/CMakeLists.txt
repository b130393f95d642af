dtplan_module(refresh USES model knowledge resolve)

foreach(group query slow table usage)
  dtplan_list_files(dtplan_refresh ${group}_rules ${CMAKE_CURRENT_SOURCE_DIR}/${group} DTPLAN_RULE)
endforeach()

# The rules are many and small, so their headers would cost more than they do.
if(NOT DTPLAN_PRECOMPILED_HEADERS)
  set_target_properties(dtplan_refresh PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 32)
endif()
