#include "os/program.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#ifdef __APPLE__
#include <crt_externs.h>
#else
#include <malloc.h>
#endif

namespace dtplan::os {

int process_id() { return ::getpid(); }

void reset_inherited_state() {
  std::signal(SIGCHLD, SIG_DFL);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // open() takes the lowest free number, which is the closed stream's. The opposite mode makes any use still fail.
    if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void clear_environment() {
#ifdef __APPLE__
  if (char** entries = *::_NSGetEnviron()) *entries = nullptr;
#else
  ::clearenv();
#endif
}

void grow_heap_in_large_steps() {
#ifdef M_TOP_PAD
  // 64 MB is a thread's whole heap in glibc. With less, the heap grows a page at a time, with a system call for each.
  ::mallopt(M_TOP_PAD, 64 << 20);
#endif
}

}  // namespace dtplan::os
