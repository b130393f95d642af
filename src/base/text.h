#pragma once

#include <format>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dtplan {

std::string format_arguments(std::string_view pattern, std::format_args arguments);

// std::format with its engine compiled once, which saves seconds in every file that uses it.
template <typename... Args>
std::string fmt(std::format_string<const Args&...> pattern, const Args&... arguments) {
  return format_arguments(pattern.get(), std::make_format_args(arguments...));
}

// Letter case and character classes are ASCII's, whatever the locale.
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_word_part(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
constexpr bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
constexpr char upper(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
constexpr char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
constexpr bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

std::string upper(std::string_view text);
std::string lower(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
std::string_view trim(std::string_view text);
std::string_view unquoted(std::string_view text);  // trimmed, and without a pair of quotes around it
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
std::size_t character_count(std::string_view utf8);
void append_utf8(std::string& text, char32_t character);

// "1 table", "2 tables".
std::string counted(std::size_t count, std::string_view noun);

// Up to `most` candidates that `word` may be a misspelling of, nearest first.
std::vector<std::string> nearest(std::string_view word, std::span<const std::string> candidates, std::size_t most = 1);

}  // namespace dtplan
