dtplan_module(pipelines USES base calendar catalog knowledge model resolve rewrite settings sql)
dtplan_list_files(dtplan_pipelines pipeline_rules ${CMAKE_CURRENT_SOURCE_DIR}/rules DTPLAN_RULE)
