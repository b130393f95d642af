dtplan_module(cost USES schedule settings knowledge)
