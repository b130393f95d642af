#include "render/json_writer.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include "base/parallel.h"
#include "render/json.h"

namespace dtplan::render {

std::string number_text(double number) {
  constexpr double largest_whole = 9e18;
  std::array<char, 32> buffer{};
  char* const first = buffer.data();
  char* const last = first + buffer.size();
  const double size = std::abs(number);
  if (size < largest_whole && (size >= 1e9 || number == std::trunc(number))) {
    return {first, std::to_chars(first, last, std::llround(number)).ptr};
  }
  return {first, std::to_chars(first, last, number, std::chars_format::general, 10).ptr};
}

void JsonWriter::separate() {
  if (std::exchange(after_key_, false) || open_.empty()) return;
  Container& container = open_.back();
  if (!std::exchange(container.empty, false)) text_ += container.one_line ? ", " : ",";
  if (!container.one_line) (text_ += '\n').append(2 * open_.size(), ' ');
}

JsonWriter& JsonWriter::begin(char opener, char closer, Layout layout) {
  separate();
  text_ += opener;
  open_.push_back({closer, layout == Layout::one_line || (!open_.empty() && open_.back().one_line)});
  return *this;
}

JsonWriter& JsonWriter::end() {
  const Container container = open_.back();
  open_.pop_back();
  if (!container.one_line && !container.empty) (text_ += '\n').append(2 * open_.size(), ' ');
  text_ += container.closer;
  return *this;
}

JsonWriter& JsonWriter::array(std::size_t count, const std::function<void(JsonWriter&, std::size_t)>& write) {
  constexpr std::size_t items_in_part = 32;
  begin_array();
  std::vector<JsonWriter> parts(std::min<std::size_t>(count / items_in_part + 1, 32));
  for (std::size_t done = 0; done < count; done += parts.size() * items_in_part) {
    parallel_for(parts.size(), jobs_, [&](std::size_t index) {
      const std::size_t first = done + index * items_in_part;
      JsonWriter part = std::move(parts[index]);  // so that no two threads write to one cache line
      part.text_.clear();
      part.open_ = open_;
      part.open_.back().empty = first == 0;
      for (std::size_t item = first; item < std::min(first + items_in_part, count); ++item) write(part, item);
      parts[index] = std::move(part);
    });
    for (const JsonWriter& part : parts) text_ += part.text_;
    if (!output_) continue;
    output_(text_);
    text_.clear();
  }
  open_.back().empty = count == 0;
  return end();
}

JsonWriter& JsonWriter::key(std::string_view name) {
  separate();
  (text_ += '"').append(name).append("\": ");
  after_key_ = true;
  return *this;
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  separate();
  text_ += json;
  return *this;
}

JsonWriter& JsonWriter::value(std::string_view text) {
  unsigned special = 0;  // counted, not searched for, which lets the compiler take many bytes at a step
  for (const char c : text) special += static_cast<unsigned>(c < ' ' || c > '~' || c == '\\');
  if (special > 0) return raw(Json(text).dump(-1, ' ', false, Json::error_handler_t::replace));
  separate();
  text_ += '"';
  for (std::size_t quote = 0; (quote = text.find('"')) != std::string_view::npos; text.remove_prefix(quote + 1)) {
    text_.append(text.substr(0, quote)).append("\\\"");
  }
  text_.append(text) += '"';
  return *this;
}

JsonWriter& JsonWriter::value(double number) { return std::isfinite(number) ? raw(number_text(number)) : null(); }

JsonWriter& JsonWriter::value(std::span<const std::string> texts, Layout layout) {
  begin_array(layout);
  for (const std::string& text : texts) value(text);
  return end();
}

JsonWriter& JsonWriter::value(const cost::Range& range) {
  return begin_object(Layout::one_line)
      .field("low", range.low)
      .field("expected", range.expected)
      .field("high", range.high)
      .end();
}

}  // namespace dtplan::render
