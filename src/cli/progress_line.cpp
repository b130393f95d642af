#include "cli/progress_line.h"

#include <atomic>
#include <condition_variable>
#include <cstdlib>

#include "base/progress.h"
#include "base/text.h"
#include "os/terminal.h"

namespace dtplan::cli {
namespace {

constexpr std::chrono::milliseconds tick{100};
constexpr int quiet_ticks = 5;
constexpr std::string_view erase_line = "\r\x1b[K";

std::mutex terminal_mutex;
std::atomic<bool> is_shown = false;

void paint_until(const std::stop_token& stop) {
  std::condition_variable_any wake;
  std::unique_lock lock(terminal_mutex);
  for (int busy_ticks = 0; !wake.wait_for(lock, stop, tick, [&] { return stop.stop_requested(); });) {
    const auto activity = current_activity();
    busy_ticks = activity ? busy_ticks + 1 : 0;
    if (busy_ticks >= quiet_ticks && os::is_in_foreground()) {  // a job in the background would write over the prompt
      is_shown = true;
      os::write_to_standard_error(fmt("{}dtplan: {}", erase_line, *activity));
    } else {
      ProgressLine::erase();
    }
  }
  ProgressLine::erase();
}

}  // namespace

ProgressLine::ProgressLine() {
  const char* kind = std::getenv("TERM");
  if (os::is_terminal(stderr) && (!kind || std::string_view(kind) != "dumb")) painter_ = std::jthread(paint_until);
}

ProgressLine::Pause::Pause() : lock_(terminal_mutex) { erase(); }

void ProgressLine::erase() {
  if (is_shown.exchange(false)) os::write_to_standard_error(erase_line);
}

}  // namespace dtplan::cli
