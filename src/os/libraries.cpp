#include "os/libraries.h"

#include <dlfcn.h>

namespace dtplan::os {

void* load_library(const char* file) { return ::dlopen(file, RTLD_NOW | RTLD_LOCAL); }

void* find_function(void* library, const char* name) { return ::dlsym(library, name); }

}  // namespace dtplan::os
