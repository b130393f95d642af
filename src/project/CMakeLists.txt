dtplan_module(project USES base settings tabular jinja LIBRARIES external::toml external::yaml nlohmann_json::nlohmann_json)
