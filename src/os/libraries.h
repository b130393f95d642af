#pragma once

namespace dtplan::os {

// Loads a shared library, which is never unloaded. Null if it cannot be loaded.
void* load_library(const char* file);

// Null if the library has no such function.
void* find_function(void* library, const char* name);

}  // namespace dtplan::os
