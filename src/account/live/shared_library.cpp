#include "account/live/shared_library.h"

#include "account/live/environment.h"
#include "base/error.h"
#include "os/libraries.h"

namespace dtplan::account {

SharedLibrary::SharedLibrary(const std::string& variable, std::initializer_list<const char*> files,
                             const std::string& advice) {
  const std::string chosen = environment_variable(variable);
  for (const char* file : files) {
    handle_ = os::load_library(chosen.empty() ? file : chosen.c_str());
    if (handle_ != nullptr) return;
  }
  throw Error(fmt("cannot load {}: {}, or set {} to its path", chosen.empty() ? *files.begin() : chosen.c_str(), advice,
                  variable));
}

void* SharedLibrary::address(const char* name) const {
  void* found = os::find_function(handle_, name);
  if (found == nullptr) throw Error(fmt("the system's library has no function {}; it is too old", name));
  return found;
}

}  // namespace dtplan::account
