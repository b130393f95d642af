#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>

// What std::filesystem and <cstdio> cannot do, or do more slowly.
namespace dtplan::os {

struct FileStatus {
  enum class Kind { file, directory, other };

  Kind kind = Kind::other;
  std::uint64_t inode = 0;
  std::int64_t size = 0;
  std::chrono::nanoseconds modified{};  // since 1970
  std::chrono::nanoseconds changed{};   // ctime: chmod updates it too, and `cp -p` cannot preserve it

  bool operator==(const FileStatus&) const = default;
};

// Follows symbolic links. Null for a path that is missing.
std::optional<FileStatus> status_of(const std::string& path);

// These throw std::system_error. The first two give null for more than `most` bytes.
std::optional<std::string> read_file(const std::string& path, std::size_t most);
std::optional<std::string> read_standard_input(std::size_t most);
std::string read_start(const std::string& path, std::size_t bytes);

bool is_writable(const std::string& path);

// A new file must not exist yet. Only its owner can read a private one.
enum class Writing { existing_file, new_file, new_private_file };

// These two set errno when they fail. No child process inherits the stream.
std::FILE* open_for_writing(const std::string& path, Writing what);
bool save_to_disk(std::FILE* flushed);

void remove_file(const char* path);  // safe in a signal handler

// As in a shell, with `*`, `?` and `[a-z]`.
bool name_matches(const std::string& pattern, const std::string& name);

}  // namespace dtplan::os
