dtplan_module(api USES analysis)
