dtplan_module(analysis USES cost pipelines refresh)
