#include "render/json_stream.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/parallel.h"

namespace dtplan::render {

JsonStream::JsonStream(JsonOutput output, const Json& root)
    : output_(std::move(output)), pending_(root.is_array() ? "[" : "{"), closers_(root.is_array() ? "]" : "}") {}

// The text between the container's brackets. It is first wrapped in arrays, to get the indentation of its depth.
std::string JsonStream::members_text(Json container) const {
  for (std::size_t depth = 1; depth < closers_.size(); ++depth) container = Json::array({std::move(container)});
  std::string text = dumped(container, output_.indented);
  std::size_t begin = 0;
  for (std::size_t depth = 0; depth < closers_.size(); ++depth) {
    begin = text.find_first_of("[{", begin) + 1;
    text.resize(text.find_last_not_of(" \n", text.size() - 2) + 1);
  }
  text.erase(0, begin);
  return text;
}

void JsonStream::write_members(std::string_view text) {
  constexpr std::size_t smallest_piece = std::size_t{64} << 10U;
  if (!std::exchange(empty_, false)) pending_ += ',';
  pending_ += text;
  if (pending_.size() < smallest_piece) return;
  output_.write(pending_);
  pending_.clear();
}

void JsonStream::add(JsonFields fields) { write_members(members_text(object_of(fields))); }

void JsonStream::open(std::string_view name, const Json& container) {
  std::string text = members_text(name.empty() ? Json::array({container}) : object_of({{name, container}}));
  closers_ += text.back();
  text.pop_back();
  write_members(text);
  empty_ = true;
}

void JsonStream::close() {
  const char closer = closers_.back();
  closers_.pop_back();
  if (!std::exchange(empty_, false) && output_.indented) pending_.append("\n").append(2 * closers_.size(), ' ');
  pending_ += closer;
  if (closers_.empty()) output_.write(pending_ += '\n');
}

void JsonStream::add_array_in_parallel(std::string_view name, std::size_t count, const Item& item) {
  open(name, Json::array());
  add_in_parallel(count, item);
  close();
}

void JsonStream::add_items(std::size_t count, const Item& item, unsigned jobs) {
  constexpr std::size_t items_in_part = 16;
  constexpr std::size_t items_at_once = 64 * items_in_part;
  for (std::size_t done = 0; done < count; done += items_at_once) {
    std::vector<std::string> parts((std::min(items_at_once, count - done) - 1) / items_in_part + 1);
    parallel_for(parts.size(), jobs, [&](std::size_t part) {
      const std::size_t first = done + part * items_in_part;
      Json items = Json::array();
      for (std::size_t i = first; i < std::min(first + items_in_part, count); ++i) items.push_back(item(i));
      parts[part] = members_text(std::move(items));
    });
    for (const std::string& part : parts) write_members(part);
  }
}

}  // namespace dtplan::render
