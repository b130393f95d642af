#include "cli/signals.h"

#include <atomic>

#include "base/pending_file.h"
#include "cli/progress_line.h"
#include "os/signals.h"

namespace dtplan::cli {

namespace {

std::atomic<bool> is_held = false;
std::atomic<int> waiting_signal = 0;

}  // namespace

SignalsHeld::SignalsHeld() { is_held = true; }

SignalsHeld::~SignalsHeld() {
  is_held = false;
  if (waiting_signal != 0) end_by_signal(waiting_signal);
}

void end_cleanly_on_signals() {
  os::handle_ending_signals([](int number) { is_held ? void(waiting_signal = number) : end_by_signal(number); });
}

void end_by_signal(int number) {
  PendingFile::abandon_all();
  ProgressLine::erase();
  os::die_of_signal(number);
}

}  // namespace dtplan::cli
