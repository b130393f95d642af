dtplan_module(change
  USES analysis base compile os pipelines project resolve rewrite sql
  LIBRARIES nlohmann_json::nlohmann_json)
