dtplan_module(catalog USES sql project)
