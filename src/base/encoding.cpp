#include "base/encoding.h"

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <cstring>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/source.h"
#include "base/text.h"

namespace dtplan {
namespace {

using Stop = os::Converter::Stop;

constexpr const char* utf8 = "UTF-8";
constexpr const char* utf16_little = "UTF-16LE";
constexpr const char* utf16_big = "UTF-16BE";
constexpr const char* windows_1252 = "CP1252";
constexpr std::string_view mixed_utf16 = "it mixes UTF-16 with another encoding";

os::Converter& opened(std::optional<os::Converter>& converter, std::string_view from, std::string_view to) try {
  return converter ? *converter : converter.emplace(std::string(from).c_str(), std::string(to).c_str());
} catch (const std::system_error& error) {
  throw Error(error.what());
}

bool is_high_byte(char byte) { return static_cast<unsigned char>(byte) >= 0x80; }

// The next bytes that are not ASCII. Most files have none, and iconv is far slower than this.
std::string_view next_high_bytes(std::string_view bytes) {
  for (std::uint64_t eight = 0; bytes.size() >= sizeof eight; bytes.remove_prefix(sizeof eight)) {
    std::memcpy(&eight, &bytes.front(), sizeof eight);
    if ((eight & 0x8080808080808080U) != 0) break;
  }
  const std::string_view rest(std::ranges::find_if(bytes, is_high_byte), bytes.end());
  return {rest.begin(), std::ranges::find_if_not(rest, is_high_byte)};
}

// A tool that appends to a file may use another encoding, as PowerShell's `>>` does. Both mixtures would decode without
// an error, and the appended statements would be lost.
std::size_t find_appended_utf16(std::string_view text) {
  std::size_t zero = text.find('\0');
  while (zero < text.size() && (zero + 2 >= text.size() || text[zero + 1] == 0 || text[zero + 2] != 0))
    zero = text.find('\0', zero + 1);
  return zero;
}

// UTF-16 can have only ASCII bytes too. But in Hindi or in a rule such as ═══ every other byte is the same, and Chinese
// seldom has the bytes of spaces and commas.
std::size_t find_appended_ascii(std::string_view utf16) {
  const auto is_ascii_text = [](char c) { return is_space(c) || (c >= ' ' && c <= '~'); };
  const auto parts_words = [](char c) { return c == ' ' || c == ','; };
  for (auto at = utf16.begin(); (at = std::find_if(at, utf16.end(), is_ascii_text)) != utf16.end();) {
    const std::string_view run(at, std::find_if_not(at, utf16.end(), is_ascii_text));
    if (run.size() >= 24 && std::ranges::count_if(run, parts_words) >= 2) {
      std::array<std::bitset<128>, 2> seen;  // at even and at odd offsets
      for (std::size_t i = 0; i < run.size(); ++i) seen[i % 2].set(static_cast<unsigned char>(run[i]));
      if (std::min(seen[0].count(), seen[1].count()) >= 6)
        return static_cast<std::size_t>(at - utf16.begin() + 1) / 2 * 2;
    }
    at += std::ssize(run);
  }
  return std::string_view::npos;
}

void add_fault(Decoded& decoded, std::size_t offset, std::string_view cause) {
  if (!decoded.fault) decoded.fault = {offset, cause};
  decoded.text += "\uFFFD";
}

}  // namespace

// Reads and removes the byte-order mark. Without one, UTF-16 is recognised by a zero in the first two bytes, because
// code and exports start with an ASCII character.
void Decoder::read_mark(std::string& bytes) {
  constexpr std::array<std::pair<std::string_view, const char*>, 3> marks = {
      {{"\xEF\xBB\xBF", utf8}, {"\xFF\xFE", utf16_little}, {"\xFE\xFF", utf16_big}}};
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) encoding_ = bytes[0] == 0 ? utf16_big : utf16_little;
  for (const auto& [mark, encoding] : marks) {
    if (!bytes.starts_with(mark)) continue;
    mark_ = mark;
    encoding_ = encoding;
  }
  bytes.erase(0, mark_.size());
}

Decoded Decoder::decode(std::string bytes, bool is_last_piece) {
  if (!std::exchange(has_started_, true)) read_mark(bytes);
  bytes.insert(0, std::exchange(cut_character_, {}));
  if (encoding_ == utf16_little || encoding_ == utf16_big) return from_utf16(bytes, is_last_piece);
  Decoded decoded = from_bytes(std::move(bytes), is_last_piece);
  if (const std::size_t zero = find_appended_utf16(decoded.text); zero != std::string_view::npos)
    decoded.fault = {zero, mixed_utf16};
  return decoded;
}

Decoded Decoder::from_utf16(std::string_view bytes, bool is_last_piece) {
  Decoded decoded;
  const std::size_t appended = find_appended_ascii(bytes);
  bytes = bytes.substr(0, appended);
  for (Stop stop{}; (stop = opened(to_utf8_, encoding_, utf8).convert(bytes, decoded.text)) != Stop::at_end;) {
    if (stop == Stop::inside_character && !is_last_piece) break;
    add_fault(decoded, decoded.text.size(), "it starts as UTF-16, but has bytes that are not");
    bytes.remove_prefix(std::min<std::size_t>(2, bytes.size()));
  }
  cut_character_ = bytes;
  if (appended != std::string_view::npos) add_fault(decoded, decoded.text.size(), mixed_utf16);
  return decoded;
}

// The first bytes that are not ASCII decide between UTF-8 and Windows-1252, and all later ones must agree.
Decoded Decoder::from_bytes(std::string bytes, bool is_last_piece) {
  Decoded decoded;
  std::string_view uncopied = bytes;
  std::optional<std::size_t> first_not_utf8;
  std::string unused;
  for (std::string_view rest = bytes, run; !(run = next_high_bytes(rest)).empty();) {
    rest = {run.end(), rest.end()};
    std::string_view invalid = run;
    unused.clear();
    const Stop stop = opened(utf8_check_, utf8, utf16_little).convert(invalid, unused);
    if (stop == Stop::inside_character && rest.empty() && !is_last_piece) {
      cut_character_ = std::exchange(invalid, {});
      uncopied.remove_suffix(cut_character_.size());
      run.remove_suffix(cut_character_.size());
      if (run.empty()) break;
    }
    const std::string_view found = invalid.empty() ? utf8 : windows_1252;
    if (encoding_.empty()) encoding_ = found;
    if (found == utf8 && encoding_ == utf8) continue;

    decoded.text.append(uncopied.begin(), run.begin());
    uncopied = {run.end(), uncopied.end()};
    if (found != utf8 && !first_not_utf8) first_not_utf8 = decoded.text.size();
    if (found != encoding_) {
      add_fault(decoded, first_not_utf8.value_or(decoded.text.size()), "it mixes UTF-8 with another encoding");
    } else if (opened(to_utf8_, windows_1252, utf8).convert(run, decoded.text) != Stop::at_end) {
      add_fault(decoded, decoded.text.size(), "it is not UTF-8, UTF-16 or Windows-1252");
    }
  }
  if (uncopied.size() == bytes.size()) return {.text = std::move(bytes)};
  decoded.text += uncopied;
  return decoded;
}

std::optional<std::string> Decoder::encode(std::string_view text) const {
  std::string bytes(mark_);
  if (encoding_.empty() || encoding_ == utf8) return bytes.append(text);
  std::optional<os::Converter> converter;
  if (opened(converter, utf8, encoding_).convert(text, bytes) != Stop::at_end) return std::nullopt;
  return bytes;
}

std::string decode_file(std::string bytes, const std::string& name) {
  auto [text, fault] = Decoder().decode(std::move(bytes));
  if (!fault) return std::move(text);
  const SourceFile file(name, std::move(text));
  const Span place{.file = &file, .begin = static_cast<std::uint32_t>(fault->offset)};
  throw Error(fmt("cannot read {}: {}; save it as UTF-8", describe(place), fault->cause));
}

std::string decode_text(std::string bytes) { return Decoder().decode(std::move(bytes)).text; }

bool looks_binary(std::string_view text) {
  std::string_view start = text.substr(0, 4096);
  // A crash or a tool may leave zeros after good text.
  if (const auto last = start.find_last_not_of('\0'); last != std::string_view::npos) start = start.substr(0, last + 1);
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); };
  const auto controls = static_cast<std::size_t>(std::ranges::count_if(start, is_control));
  return controls > 4 && controls * 32 > start.size();
}

}  // namespace dtplan
