#include "cli/signals.h"

#include <unistd.h>

#include <csignal>

#include "base/pending_file.h"
#include "cli/progress_line.h"

namespace dtplan::cli {

void end_cleanly_on_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action{};
    if (::sigaction(number, nullptr, &action) != 0 || action.sa_handler == SIG_IGN) continue;
    action.sa_handler = end_by_signal;
    ::sigaction(number, &action, nullptr);
  }
}

void end_by_signal(int number) {
  PendingFile::abandon_all();
  ProgressLine::erase();
  std::signal(number, SIG_DFL);
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, number);
  ::pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  ::_exit(128 + number);  // the first process of a container cannot die of a signal
}

}  // namespace dtplan::cli
