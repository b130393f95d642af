dtplan_module(optimize USES analysis base model settings)
