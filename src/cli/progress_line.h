#pragma once

#include <mutex>
#include <thread>

namespace dtplan::cli {

// While this object exists, work that takes over half a second is named on standard error, if that is a terminal.
class ProgressLine {
 public:
  ProgressLine();

  // Keeps the line away while something else is written.
  class Pause {
   public:
    Pause();

   private:
    std::unique_lock<std::mutex> lock_;
  };

  static void erase();  // safe in a signal handler

 private:
  std::jthread painter_;
};

}  // namespace dtplan::cli
