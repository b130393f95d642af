dtplan_module(refresh USES model knowledge)
