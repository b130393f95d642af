#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dtplan {

// Whether an optional file, such as dtplan.toml, exists. A broken link counts as existing, so that reading it reports
// the problem. Throws Error for a pipe or a device, since reading one could wait for ever.
bool is_there(const std::filesystem::path& path);

// Both throw Error with the path and the cause.
std::string read_file(const std::filesystem::path& path);
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace dtplan
