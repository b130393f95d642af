#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace dtplan::render {

using Json = nlohmann::ordered_json;

class JsonStream;

// Where a large document goes, one piece at a time.
struct JsonOutput {
  std::function<void(std::string_view)> write;
  unsigned jobs = 1;
  bool indented = true;
};

}  // namespace dtplan::render
