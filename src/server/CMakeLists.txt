dtplan_module(server USES analysis change os render)
target_compile_definitions(dtplan_server PRIVATE DTPLAN_VERSION="${PROJECT_VERSION}")
# The scanner's token kinds are generated from the grammar.
target_include_directories(dtplan_server SYSTEM PRIVATE $<TARGET_PROPERTY:dtplan_grammar,INTERFACE_INCLUDE_DIRECTORIES>)
