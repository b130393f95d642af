#pragma once

#include <fcntl.h>
#include <unistd.h>

namespace dtplan::os {

// A file that is open for reading. Only for use in this folder.
struct OpenFile {
  explicit OpenFile(const char* path) : descriptor(::open(path, O_RDONLY | O_CLOEXEC)) {}
  ~OpenFile() {
    if (descriptor >= 0) ::close(descriptor);
  }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int descriptor;  // negative if it could not be opened, and then errno says why
};

}  // namespace dtplan::os
