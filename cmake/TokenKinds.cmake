# Turns ANTLR's .tokens file into a header that needs none of ANTLR's.
file(READ ${TOKENS} text)
string(REGEX MATCHALL "\n[A-Z_]+=[0-9]+" kinds "\n${text}")
string(REGEX MATCHALL "\n'[A-Z_]+'=[0-9]+" keywords "${text}")
list(JOIN kinds "," kinds)
list(LENGTH keywords count)
list(TRANSFORM keywords REPLACE "'([A-Z_]+)'=([0-9]+)" "{\"\\1\", TokenKind{\\2}}")
list(JOIN keywords "," keywords)
file(WRITE ${OUTPUT} "#pragma once
#include <array>
#include <cstdint>
#include <string_view>
namespace dtplan::sql {
enum class TokenKind : std::uint16_t { end_of_text = 0, ${kinds}, unclosed };
struct Keyword { std::string_view spelling; TokenKind kind; };
inline constexpr std::array<Keyword, ${count}> keywords = {{${keywords}}};
}\n")
