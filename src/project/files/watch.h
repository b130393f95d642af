#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "base/flat_containers.h"
#include "os/files.h"

namespace dtplan::project {

// Remembers the state of each path that was read, to tell later whether any has changed. It polls the disk, because
// that works on every system and file system.
class Watch {
 public:
  // Call it before the path is read, from any thread. Without `content`, only the path's kind is watched.
  void add(const std::string& path, bool content);

  bool has_changed() const;

 private:
  struct Stamp {
    bool of_content = false;
    std::optional<os::FileStatus> status;  // none for a path that is missing

    bool operator==(const Stamp&) const = default;
  };

  static Stamp stamp_of(const std::string& path, bool content);

  mutable std::mutex mutex_;
  FlatMap<std::string, Stamp> stamps_;
  bool saw_fresh_write_ = false;
};

}  // namespace dtplan::project
