dtplan_module(analysis USES cost refresh)
