#include "knowledge/data.h"

#include <stdexcept>

#include "base/text.h"

namespace dtplan::knowledge {

std::string_view data_file(std::string_view path) {
  for (const EmbeddedFile& file : rules_folder()) {
    if (file.path == path) return file.text;
  }
  throw std::logic_error(fmt("rules/{} is not built in", path));
}

}  // namespace dtplan::knowledge
