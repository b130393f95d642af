#pragma once

namespace dtplan::os {

// These are about the running program as a whole.

int process_id();

// Call it first. If the parent ignored SIGCHLD, no child's exit code could be read. If it closed a standard stream, the
// next pipe or file would take that stream's number.
void reset_inherited_state();

void clear_environment();

// Has the allocator ask the system for memory in a few large steps.
void grow_heap_in_large_steps();

}  // namespace dtplan::os
