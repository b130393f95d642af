dtplan_module(render USES account analysis base change cost knowledge model optimize pipelines project)
target_link_libraries(dtplan_render PUBLIC nlohmann_json::nlohmann_json)
dtplan_embed(dtplan_render report_assets ${CMAKE_CURRENT_SOURCE_DIR}/report/assets)
