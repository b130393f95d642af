dtplan_module(jinja USES base)
