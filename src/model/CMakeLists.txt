dtplan_module(model USES base)
