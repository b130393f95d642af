#pragma once

#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>

namespace dtplan::os {

// Gives the open file `to` the owner, group, mode and extended attributes of `from`. Access control lists are among
// those attributes. Returns what could not be given, with the cause.
std::optional<std::string> copy_attributes(const std::filesystem::path& from, std::FILE* to);

}  // namespace dtplan::os
