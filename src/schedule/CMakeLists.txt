dtplan_module(schedule USES model LIBRARIES external::boost_graph)
