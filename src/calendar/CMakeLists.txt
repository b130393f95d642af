dtplan_module(calendar USES base)
