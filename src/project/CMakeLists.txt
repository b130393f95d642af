dtplan_module(project USES base settings tabular jinja LIBRARIES external::yaml nlohmann_json::nlohmann_json)
