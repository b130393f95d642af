#include "project/file_tree.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <filesystem>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace dtplan::project {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, std::error_code cause) {
  throw Error(
      fmt("cannot read {}: {}", fs::path(path).lexically_proximate(fs::current_path()).string(), cause.message()));
}

// `size` is that of a regular file, which saves a last empty read, or 0.
std::string read_up_to(int descriptor, const std::string& path, std::size_t most, std::size_t size) {
  std::string bytes(std::min(most, size > 0 ? size : 4096), '\0');
  std::size_t filled = 0;
  while (filled < most && (size == 0 || filled < size)) {
    if (filled == bytes.size()) bytes.resize(std::min(most, filled * 2));
    const auto got = ::read(descriptor, bytes.data() + filled, bytes.size() - filled);
    if (got < 0) fail(path, {errno, std::generic_category()});
    if (got == 0) break;
    filled += static_cast<std::size_t>(got);
  }
  bytes.resize(filled);
  return bytes;
}

std::optional<std::string> read_within(int descriptor, const std::string& path, std::size_t most) {
  struct stat status{};
  const auto size =
      ::fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
  if (size > most) return std::nullopt;
  std::string bytes = read_up_to(descriptor, path, most + 1, size);
  if (bytes.size() > most) return std::nullopt;
  return bytes;
}

struct OpenFile {
  explicit OpenFile(const std::string& path) : descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor < 0) fail(path, {errno, std::generic_category()});
  }
  ~OpenFile() { ::close(descriptor); }
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;

  int descriptor;
};

class Disk final : public FileTree {
 public:
  Kind kind(const std::string& path) const override {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return Kind::missing;
    return S_ISDIR(status.st_mode) ? Kind::directory : S_ISREG(status.st_mode) ? Kind::file : Kind::stream;
  }

  std::vector<Entry> list(const std::string& folder) const override {
    std::vector<Entry> entries;
    std::error_code cause;
    for (fs::directory_iterator at(folder, cause); !cause && at != fs::directory_iterator(); at.increment(cause)) {
      const bool link = at->is_symlink();
      entries.push_back({.name = at->path().filename(),
                         .kind = !link && at->is_regular_file() ? Kind::file : kind(at->path()),
                         .link = link});
    }
    if (cause) fail(folder, cause);
    return entries;
  }

  std::optional<std::string> read(const std::string& path, std::size_t most) const override {
    return read_within(OpenFile(path).descriptor, path, most);
  }

  std::string head(const std::string& path, std::size_t bytes) const override {
    return read_up_to(OpenFile(path).descriptor, path, bytes, 0);
  }

  std::string without_links(const std::string& path) const override {
    std::error_code cause;
    const fs::path real = fs::canonical(path, cause);
    return cause ? path : real.string();
  }

  std::optional<std::int64_t> modified_seconds(const std::string& path) const override {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    return status.st_mtime;
  }
};

}  // namespace

std::string FileTree::head(const std::string& path, std::size_t bytes) const {
  return read(path, limits::file_bytes).value_or("").substr(0, bytes);
}

std::shared_ptr<const FileTree> disk() { return std::make_shared<Disk>(); }

std::optional<std::string> read_standard_input(std::size_t most) {
  return read_within(STDIN_FILENO, "standard input", most);
}

}  // namespace dtplan::project
