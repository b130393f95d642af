dtplan_module(project USES os base knowledge settings tabular sql jinja LIBRARIES external::yaml nlohmann_json::nlohmann_json)
