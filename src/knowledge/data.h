#pragma once

#include <span>
#include <string_view>

#include "base/embedded.h"

namespace dtplan {

std::span<const EmbeddedFile> rules_folder();

namespace knowledge {

// The text of a file under rules/, which must exist.
std::string_view data_file(std::string_view path);

}  // namespace knowledge
}  // namespace dtplan
