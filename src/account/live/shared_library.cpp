#include "account/live/shared_library.h"

#include <dlfcn.h>

#include "account/live/environment.h"
#include "base/error.h"

namespace dtplan::account {

SharedLibrary::SharedLibrary(const std::string& variable, std::initializer_list<const char*> files,
                             const std::string& advice) {
  const std::string chosen = environment_variable(variable);
  for (const char* file : files) {
    handle_ = ::dlopen(chosen.empty() ? file : chosen.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (handle_ != nullptr) return;
  }
  throw Error(fmt("cannot load {}: {}, or set {} to its path", chosen.empty() ? *files.begin() : chosen.c_str(), advice,
                  variable));
}

void* SharedLibrary::address(const char* name) const {
  void* found = ::dlsym(handle_, name);
  if (found == nullptr) throw Error(fmt("the system's library has no function {}; it is too old", name));
  return found;
}

}  // namespace dtplan::account
