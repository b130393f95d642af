dtplan_module(rewrite USES base sql)
