dtplan_module(knowledge USES base)
dtplan_embed(dtplan_knowledge rules_folder ${PROJECT_SOURCE_DIR}/rules)
