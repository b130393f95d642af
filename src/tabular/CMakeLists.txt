dtplan_module(tabular USES base LIBRARIES nlohmann_json::nlohmann_json)
