#include "os/terminal.h"

#include <unistd.h>

#include <tuple>

namespace dtplan::os {

bool is_terminal(std::FILE* stream) { return ::isatty(::fileno(stream)) != 0; }

bool is_in_foreground() {
  const pid_t group = ::tcgetpgrp(STDERR_FILENO);
  return group < 0 || group == ::getpgrp();
}

void write_to_standard_error(std::string_view text) { std::ignore = ::write(STDERR_FILENO, text.data(), text.size()); }

}  // namespace dtplan::os
