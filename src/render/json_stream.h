#pragma once

#include <string>

#include "render/json.h"

namespace dtplan::render {

// Prints a document that is too large to hold in memory. nlohmann/json writes each piece, and this joins the pieces.
// The text is the same as if the whole document had been dumped at once.
class JsonStream {
 public:
  // `root` is an empty object or array. It stays open until the last call of close().
  explicit JsonStream(JsonOutput output, const Json& root = Json::object());

  void add(JsonFields fields);

  // Starts an empty object or array inside the open one. An item of an array has no name.
  void open(std::string_view name, const Json& container);
  void close();

  using Item = std::function<Json(std::size_t)>;

  // Adds item(0) to item(count - 1) to the open array. `item` is called on several threads.
  void add_in_parallel(std::size_t count, const Item& item) { add_items(count, item, output_.jobs); }

  template <typename Items, typename Convert>
  void add_array(std::string_view name, const Items& items, const Convert& convert) {
    open(name, Json::array());
    add_items(std::size(items), [&](std::size_t i) { return convert(items[i]); }, 1);
    close();
  }

  void add_array_in_parallel(std::string_view name, std::size_t count, const Item& item);

 private:
  void add_items(std::size_t count, const Item& item, unsigned jobs);
  std::string members_text(Json container) const;
  void write_members(std::string_view text);

  JsonOutput output_;
  std::string pending_;  // not written yet
  std::string closers_;  // the closing bracket of each open container
  bool empty_ = true;    // whether the innermost has no member yet
};

}  // namespace dtplan::render
