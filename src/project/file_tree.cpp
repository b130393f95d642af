#include "project/file_tree.h"

#include <filesystem>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "os/files.h"

namespace dtplan::project {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(const std::string& path, std::error_code cause) {
  throw Error(
      fmt("cannot read {}: {}", fs::path(path).lexically_proximate(fs::current_path()).string(), cause.message()));
}

class Disk final : public FileTree {
 public:
  Kind kind(const std::string& path) const override {
    const auto status = os::status_of(path);
    if (!status) return Kind::missing;
    if (status->kind == os::FileStatus::Kind::other) return Kind::stream;
    return status->kind == os::FileStatus::Kind::directory ? Kind::directory : Kind::file;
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

  std::optional<std::string> read(const std::string& path, std::size_t most) const override try {
    return os::read_file(path, most);
  } catch (const std::system_error& error) {
    fail(path, error.code());
  }

  std::string head(const std::string& path, std::size_t bytes) const override try {
    return os::read_start(path, bytes);
  } catch (const std::system_error& error) {
    fail(path, error.code());
  }

  std::string without_links(const std::string& path) const override {
    std::error_code cause;
    const fs::path real = fs::canonical(path, cause);
    return cause ? path : real.string();
  }

  std::optional<std::int64_t> modified_seconds(const std::string& path) const override {
    const auto status = os::status_of(path);
    if (!status) return std::nullopt;
    return std::chrono::floor<std::chrono::seconds>(status->modified).count();
  }
};

}  // namespace

std::string FileTree::head(const std::string& path, std::size_t bytes) const {
  return read(path, limits::file_bytes).value_or("").substr(0, bytes);
}

std::shared_ptr<const FileTree> disk() { return std::make_shared<Disk>(); }

std::optional<std::string> read_standard_input(std::size_t most) try {
  return os::read_standard_input(most);
} catch (const std::system_error& error) {
  fail("standard input", error.code());
}

}  // namespace dtplan::project
