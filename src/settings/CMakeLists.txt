dtplan_module(settings USES base LIBRARIES external::toml)
