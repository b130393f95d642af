#pragma once

namespace dtplan::os {

// What ends a program that writes to a pipe with no reader.
extern const int broken_pipe_signal;

// Calls `handler` on Ctrl-C, a hang-up, a request to stop and a broken pipe, except for those that the parent ignores.
void handle_ending_signals(void (*handler)(int number));

// Safe in a signal handler.
[[noreturn]] void die_of_signal(int number);

}  // namespace dtplan::os
