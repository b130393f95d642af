set(grammar ${PROJECT_SOURCE_DIR}/grammar)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(GLOB grammar_files ${grammar}/*.g4)
add_custom_command(
  OUTPUT ${generated}/SnowflakeLexer.cpp ${generated}/SnowflakeParser.cpp ${generated}/SnowflakeLexer.h
         ${generated}/SnowflakeParser.h ${generated}/token_kinds.h
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -Werror -no-listener -package dtplan::grammar -o ${generated}
          -lib ${grammar} SnowflakeLexer.g4 SnowflakeParser.g4
  COMMAND ${CMAKE_COMMAND} -DTOKENS=${generated}/SnowflakeLexer.tokens -DOUTPUT=${generated}/token_kinds.h
          -P ${PROJECT_SOURCE_DIR}/cmake/TokenKinds.cmake
  WORKING_DIRECTORY ${grammar}
  DEPENDS ${grammar_files} ${PROJECT_SOURCE_DIR}/cmake/TokenKinds.cmake)

add_library(dtplan_grammar STATIC ${generated}/SnowflakeLexer.cpp ${generated}/SnowflakeParser.cpp)
target_include_directories(dtplan_grammar SYSTEM PUBLIC ${generated} ${grammar})
target_link_libraries(dtplan_grammar PUBLIC external::antlr)
target_compile_options(dtplan_grammar PRIVATE -w)
add_dependencies(lint_inputs dtplan_grammar)

dtplan_module(sql USES base knowledge LIBRARIES dtplan_grammar)
# The scanner's header needs the token kinds, which are generated from the grammar.
target_include_directories(dtplan_sql SYSTEM PUBLIC ${generated})
if(DTPLAN_PRECOMPILED_HEADERS)
  set_property(TARGET dtplan_sql PROPERTY PRECOMPILE_HEADERS_REUSE_FROM)
  target_precompile_headers(dtplan_sql PRIVATE <antlr4-runtime.h> <format> <variant> <ranges> <span>)
  add_dependencies(lint_inputs dtplan_sql)
endif()
