dtplan_module(base USES os)
target_link_libraries(dtplan_base PUBLIC external::boost)
