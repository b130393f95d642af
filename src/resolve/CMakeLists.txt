dtplan_module(resolve USES catalog knowledge model)
