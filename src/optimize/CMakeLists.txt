dtplan_module(optimize USES analysis)
