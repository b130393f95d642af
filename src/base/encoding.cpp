#include "base/encoding.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/text.h"

namespace dtplan {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";
constexpr char32_t replacement = 0xFFFD;

// Where Windows-1252 differs from Latin-1: bytes 0x80 to 0x9F.
constexpr std::array<char16_t, 32> windows_1252 = {0x20AC, 0xFFFD, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021,
                                                   0x02C6, 0x2030, 0x0160, 0x2039, 0x0152, 0xFFFD, 0x017D, 0xFFFD,
                                                   0xFFFD, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022, 0x2013, 0x2014,
                                                   0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0xFFFD, 0x017E, 0x0178};

unsigned byte_at(std::string_view bytes, std::size_t i) {
  return i < bytes.size() ? static_cast<unsigned char>(bytes[i]) : 0U;
}

// The length of the well-formed UTF-8 character at `i`, or 0.
std::size_t utf8_length(std::string_view bytes, std::size_t i) {
  const unsigned lead = byte_at(bytes, i);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const unsigned second = byte_at(bytes, i + 1);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool out_of_range = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  if (overlong || out_of_range) return 0;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (std::size_t k = 1; k < length; ++k) {
    if ((byte_at(bytes, i + k) & 0xC0U) != 0x80U) return 0;
  }
  return length;
}

std::size_t after_ascii(std::string_view bytes, std::size_t at) {
  for (std::uint64_t eight = 0; at + sizeof eight <= bytes.size(); at += sizeof eight) {
    std::memcpy(&eight, &bytes[at], sizeof eight);
    if ((eight & 0x8080808080808080U) != 0) break;
  }
  while (at < bytes.size() && byte_at(bytes, at) < 0x80) ++at;
  return at;
}

// Each stray byte is read on its own, so a file that was edited in both encodings comes out right.
std::string repair_utf8(std::string bytes) {
  std::string repaired;
  std::size_t copied = 0;
  for (std::size_t i = 0; i < bytes.size();) {
    i = after_ascii(bytes, i);
    if (i == bytes.size()) break;
    if (const auto length = utf8_length(bytes, i)) {
      i += length;
      continue;
    }
    repaired.append(bytes, copied, i - copied);
    const unsigned byte = byte_at(bytes, i);
    append_utf8(repaired, byte < 0xA0 ? windows_1252[byte - 0x80] : byte);
    copied = ++i;
  }
  if (copied == 0) return bytes;
  repaired.append(bytes, copied);
  return repaired;
}

// Which byte of a UTF-16 pair is the high one. Without a mark, mostly ASCII text shows it by its zeros.
std::optional<std::size_t> utf16_high_byte(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return 1;
  if (bytes.starts_with("\xFE\xFF")) return 0;
  const std::size_t pairs = std::min<std::size_t>(bytes.size() / 2, 256);
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < pairs * 2; ++i) zeros[i % 2] += bytes[i] == 0 ? 1 : 0;
  for (const std::size_t high : {0U, 1U}) {
    if (zeros[high] * 3 > pairs && zeros[1 - high] * 8 <= zeros[high]) return high;
  }
  return std::nullopt;
}

std::string from_utf16(std::string_view bytes, std::size_t high) {
  const auto unit = [&](std::size_t i) { return (byte_at(bytes, i + high) << 8U) | byte_at(bytes, i + 1 - high); };
  std::string text;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    char32_t character = unit(i);
    if ((character & 0xFC00U) == 0xD800 && (unit(i + 2) & 0xFC00U) == 0xDC00) {
      i += 2;
      character = 0x10000 + ((character & 0x3FFU) << 10U) + (unit(i) & 0x3FFU);
    } else if ((character & 0xF800U) == 0xD800) {
      character = replacement;
    }
    append_utf8(text, character);
  }
  return text;
}

std::u32string characters_of(std::string_view utf8) {
  std::u32string characters;
  for (std::size_t i = 0; i < utf8.size();) {
    const std::size_t length = std::max<std::size_t>(utf8_length(utf8, i), 1);
    char32_t character = byte_at(utf8, i) & (length == 1 ? 0xFFU : 0x7FU >> length);
    for (std::size_t k = 1; k < length; ++k) character = (character << 6U) | (byte_at(utf8, i + k) & 0x3FU);
    characters += character;
    i += length;
  }
  return characters;
}

std::string to_utf16(std::string_view text, std::size_t high) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    bytes += static_cast<char>(high == 0 ? unit >> 8U : unit);
    bytes += static_cast<char>(high == 0 ? unit : unit >> 8U);
  };
  for (const char32_t character : characters_of(text)) {
    if (character >= 0x10000) add(0xD800 + ((character - 0x10000) >> 10U));
    add(character >= 0x10000 ? 0xDC00 + (character & 0x3FFU) : character);
  }
  return bytes;
}

std::optional<std::string> to_windows_1252(std::string_view text) {
  std::string bytes;
  for (const char32_t character : characters_of(text)) {
    const auto* special = std::ranges::find(windows_1252, character);
    if (character > 0xFF && special == windows_1252.end()) return std::nullopt;
    bytes +=
        static_cast<char>(character > 0xFF ? 0x80 + static_cast<char32_t>(special - windows_1252.begin()) : character);
  }
  return bytes;
}

}  // namespace

std::optional<std::string> encode_like(std::string_view original, std::string_view text) {
  const auto high = utf16_high_byte(original);
  const std::string decoded = high ? from_utf16(original, *high) : repair_utf8(std::string(original));
  const auto encode = [&](std::string_view utf8) -> std::optional<std::string> {
    if (high) return to_utf16(utf8, *high);
    return decoded == original ? std::string(utf8) : to_windows_1252(utf8);
  };
  if (encode(decoded) != original) return std::nullopt;
  return encode(std::string(decoded.starts_with(utf8_mark) ? utf8_mark : "").append(text));
}

bool looks_binary(std::string_view text) {
  std::string_view start = text.substr(0, 4096);
  // A crash or a tool may leave zeros after good text.
  if (const auto last = start.find_last_not_of('\0'); last != std::string_view::npos) start = start.substr(0, last + 1);
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); };
  const auto controls = static_cast<std::size_t>(std::ranges::count_if(start, is_control));
  return controls > 4 && controls * 32 > start.size();
}

std::string decode_text(std::string bytes) {
  const auto high = utf16_high_byte(bytes);
  std::string text = high ? from_utf16(bytes, *high) : repair_utf8(std::move(bytes));
  if (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
  return text;
}

}  // namespace dtplan
