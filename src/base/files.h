#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dtplan {

// For a file that is looked for, not named. A broken link counts, so that reading it says what is wrong. Throws Error
// for a pipe, on which reading would wait for ever.
bool is_there(const std::filesystem::path& path);

// Both throw Error with the path and the cause.
std::string read_file(const std::filesystem::path& path);
void write_file_atomically(const std::filesystem::path& path, std::string_view bytes);

}  // namespace dtplan
