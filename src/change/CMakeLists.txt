dtplan_module(change
  USES analysis base compile os pipelines project resolve rewrite sql
  LIBRARIES nlohmann_json::nlohmann_json)
# The scanner's token kinds are generated from the grammar.
target_include_directories(dtplan_change SYSTEM PRIVATE $<TARGET_PROPERTY:dtplan_grammar,INTERFACE_INCLUDE_DIRECTORIES>)
