dtplan_module(schedule USES model)
