#pragma once

#include <cstdio>
#include <string_view>

namespace dtplan::os {

bool is_terminal(std::FILE* stream);

// False for a job that a shell runs in the background.
bool is_in_foreground();

// Takes no lock and uses no buffer, so it is safe in a signal handler.
void write_to_standard_error(std::string_view text);

}  // namespace dtplan::os
