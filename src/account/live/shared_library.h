#pragma once

#include <initializer_list>
#include <string>

namespace dtplan::account {

// A system library, loaded at run time and never unloaded. Only live access and alerts need one, so other commands
// start faster and work without it.
class SharedLibrary {
 public:
  // Loads the file that `variable` names, or else the first of `files` that is there. Throws Error, with `advice`.
  SharedLibrary(const std::string& variable, std::initializer_list<const char*> files, const std::string& advice);

  template <typename Function>
  Function* find(const char* name) const {
    return reinterpret_cast<Function*>(address(name));
  }

 private:
  void* address(const char* name) const;

  void* handle_ = nullptr;
};

// Declares a member with the name and the type of a function of the enclosing struct's `library`.
#define DTPLAN_LOAD(function) decltype(::function)* const function = library.find<decltype(::function)>(#function)

}  // namespace dtplan::account
