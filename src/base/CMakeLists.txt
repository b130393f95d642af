dtplan_module(base LIBRARIES Threads::Threads)
target_link_libraries(dtplan_base PUBLIC external::boost)
