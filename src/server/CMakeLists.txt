dtplan_module(server USES analysis change os render)
target_compile_definitions(dtplan_server PRIVATE DTPLAN_VERSION="${PROJECT_VERSION}")
