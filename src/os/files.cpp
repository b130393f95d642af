#include "os/files.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "os/open_file.h"

namespace dtplan::os {
namespace {

[[noreturn]] void throw_errno() { throw std::system_error(errno, std::generic_category()); }

std::chrono::nanoseconds since_epoch(const timespec& time) {
  constexpr std::int64_t most_seconds = 9'000'000'000;  // about the most that fit in 64 bits as nanoseconds
  return std::chrono::seconds(std::clamp<std::int64_t>(time.tv_sec, -most_seconds, most_seconds)) +
         std::chrono::nanoseconds(time.tv_nsec);
}

// `size` is the file's size, or 0 if it is not known. Knowing it saves the last read(), which would only find the end.
std::string read_up_to(int descriptor, std::size_t most, std::size_t size) {
  std::string bytes(std::min(most, size > 0 ? size : 4096), '\0');
  std::size_t filled = 0;
  while (filled < most && (size == 0 || filled < size)) {
    if (filled == bytes.size()) bytes.resize(std::min(most, filled * 2));
    const auto got = ::read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (got < 0) throw_errno();
    if (got == 0) break;
    filled += static_cast<std::size_t>(got);
  }
  bytes.resize(filled);
  return bytes;
}

std::optional<std::string> read_within(int descriptor, std::size_t most) {
  struct stat status{};
  const auto size =
      ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  if (size > most) return std::nullopt;
  std::string bytes = read_up_to(descriptor, most + 1, size);
  if (bytes.size() > most) return std::nullopt;
  return bytes;
}

}  // namespace

std::optional<FileStatus> status_of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  using enum FileStatus::Kind;
  const auto kind = S_ISDIR(status.st_mode) ? directory : S_ISREG(status.st_mode) ? file : other;
#ifdef __APPLE__
  return {{kind, status.st_ino, status.st_size, since_epoch(status.st_mtimespec), since_epoch(status.st_ctimespec)}};
#else
  return {{kind, status.st_ino, status.st_size, since_epoch(status.st_mtim), since_epoch(status.st_ctim)}};
#endif
}

std::optional<std::string> read_file(const std::string& path, std::size_t most) {
  const OpenFile file(path.c_str());
  if (file.descriptor < 0) throw_errno();
  return read_within(file.descriptor, most);
}

std::optional<std::string> read_standard_input(std::size_t most) { return read_within(STDIN_FILENO, most); }

std::string read_start(const std::string& path, std::size_t bytes) {
  const OpenFile file(path.c_str());
  if (file.descriptor < 0) throw_errno();
  return read_up_to(file.descriptor, bytes, 0);
}

bool is_writable(const std::string& path) { return ::access(path.c_str(), W_OK) == 0; }

std::FILE* open_for_writing(const std::string& path, Writing what) {
  const int flags = O_WRONLY | O_CLOEXEC | (what == Writing::existing_file ? O_TRUNC : O_CREAT | O_EXCL);
  const int descriptor = ::open(path.c_str(), flags, what == Writing::new_private_file ? 0600 : 0666);
  return descriptor < 0 ? nullptr : ::fdopen(descriptor, "wb");
}

bool save_to_disk(std::FILE* flushed) { return ::fsync(::fileno(flushed)) == 0; }

void remove_file(const char* path) { ::unlink(path); }

bool name_matches(const std::string& pattern, const std::string& name) {
  return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

}  // namespace dtplan::os
