dtplan_module(project USES base settings jinja LIBRARIES external::yaml nlohmann_json::nlohmann_json)
