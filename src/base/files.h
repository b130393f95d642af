#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dtplan {

// Both throw Error with the path and the cause.
std::string read_file(const std::filesystem::path& path);
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace dtplan
