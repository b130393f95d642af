#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace dtplan {

// Writes a temporary file and renames it on commit, so the target is never half written. Throws Error with the path and
// cause. It refuses to replace a file whose owner, group, mode, extended attributes or links it cannot keep.
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path path);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  void write(std::string_view bytes);
  void commit();

  // Deletes what was written and not committed. Safe in a signal handler.
  static void abandon_all();

 private:
  [[noreturn]] void fail() const;
  [[noreturn]] void leave_alone(std::string_view cause) const;
  void forget();

  std::filesystem::path path_;
  std::filesystem::path target_;
  std::string temporary_;  // empty for a device or a pipe, which renaming would replace
  bool replaces_ = false;
  std::FILE* stream_ = nullptr;
};

}  // namespace dtplan
