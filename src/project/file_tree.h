#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace dtplan::project {

// All the file access of a repository's readers, so that they can read a git revision as well as the disk. Paths are
// absolute and normal. Methods are called from many threads.
class FileTree {
 public:
  enum class Kind { missing, file, directory, stream };  // of a link's target; a stream is a pipe or a device

  struct Entry {
    std::string name;
    Kind kind = Kind::file;
    bool link = false;
  };

  virtual ~FileTree() = default;

  virtual Kind kind(const std::string& path) const = 0;

  // These throw Error. `list` gives any order, and `read` gives null for a file of more than `most` bytes.
  virtual std::vector<Entry> list(const std::string& folder) const = 0;
  virtual std::optional<std::string> read(const std::string& path, std::size_t most) const = 0;
  virtual std::string head(const std::string& path, std::size_t bytes) const;

  virtual std::string without_links(const std::string& path) const { return path; }
  virtual std::optional<std::int64_t> modified_seconds(const std::string& /*path*/) const { return std::nullopt; }
};

std::shared_ptr<const FileTree> disk();

// Null when there are more than `most` bytes.
std::optional<std::string> read_standard_input(std::size_t most);

}  // namespace dtplan::project
