dtplan_module(base LIBRARIES Threads::Threads)
