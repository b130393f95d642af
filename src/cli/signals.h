#pragma once

namespace dtplan::cli {

// From now on Ctrl-C, a hang-up or a request to stop goes through end_by_signal(), unless the parent ignores it.
void end_cleanly_on_signals();

// Leaves no half-written file and no progress line, then dies of the signal, so that a shell's loop stops too.
[[noreturn]] void end_by_signal(int number);

// Delays any signal that would end the program until this object is destroyed.
class SignalsHeld {
 public:
  SignalsHeld();
  ~SignalsHeld();
  SignalsHeld(const SignalsHeld&) = delete;
  SignalsHeld& operator=(const SignalsHeld&) = delete;
};

}  // namespace dtplan::cli
