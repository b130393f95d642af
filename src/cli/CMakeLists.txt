dtplan_module(cli USES render server LIBRARIES CLI11::CLI11)
dtplan_list_files(dtplan_cli commands ${CMAKE_CURRENT_SOURCE_DIR}/commands DTPLAN_COMMAND)
set_source_files_properties(arguments.cpp review.cpp man_page.cpp
  PROPERTIES COMPILE_DEFINITIONS DTPLAN_VERSION="${PROJECT_VERSION}")

add_executable(dtplan main.cpp)
if(DTPLAN_SANITIZERS AND CMAKE_SYSTEM_NAME STREQUAL Linux)  # relocating their tables would take a quarter of a short test's run
  target_link_options(dtplan PRIVATE -no-pie)
endif()
target_link_libraries(dtplan PRIVATE dtplan_cli)
set_target_properties(dtplan PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
dtplan_link_self_contained(dtplan)
