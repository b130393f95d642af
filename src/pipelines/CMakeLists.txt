dtplan_module(pipelines USES base calendar catalog knowledge model settings sql)
# The scanner's token kinds are generated from the grammar.
target_include_directories(dtplan_pipelines SYSTEM PRIVATE $<TARGET_PROPERTY:dtplan_grammar,INTERFACE_INCLUDE_DIRECTORIES>)
dtplan_list_files(dtplan_pipelines pipeline_rules ${CMAKE_CURRENT_SOURCE_DIR}/rules DTPLAN_RULE)

# The rules are many and small, so their headers would cost more than they do.
if(NOT DTPLAN_PRECOMPILED_HEADERS)
  file(GLOB rules CONFIGURE_DEPENDS rules/*.cpp)
  set_target_properties(dtplan_pipelines PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties(${rules} PROPERTIES UNITY_GROUP rules)
endif()
