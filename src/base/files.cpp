#include "base/files.h"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/error.h"
#include "base/text.h"

namespace dtplan {
namespace {

namespace fs = std::filesystem;

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

[[noreturn]] void fail(std::string_view action, const fs::path& path, int cause) {
  throw Error(fmt("cannot {} {}: {}", action, path.string(), std::generic_category().message(cause)));
}

bool write_all(const File& file, std::string_view bytes) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() && std::fflush(file.get()) == 0;
}

}  // namespace

std::string read_file(const fs::path& path) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) fail("read", path, errno);
  std::string bytes;
  std::array<char, 65536> buffer;
  while (std::feof(file.get()) == 0) {
    bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file.get()));
    if (std::ferror(file.get()) != 0) fail("read", path, errno);
  }
  return bytes;
}

void write_file_atomically(const fs::path& path, std::string_view bytes) {
  std::error_code ignored;
  const auto status = fs::status(path, ignored);
  // Renaming over a device or a pipe would replace it.
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    if (!write_all(File(std::fopen(path.c_str(), "wb")), bytes)) fail("write", path, errno);
    return;
  }
  const fs::path target = fs::exists(status) ? fs::canonical(path) : path;
  const std::string temporary = fmt("{}.{}.tmp", target.string(), ::getpid());
  const File file(std::fopen(temporary.c_str(), "wbx"));
  if (!file) fail("write", path, errno);
  if (fs::exists(status)) fs::permissions(temporary, status.permissions(), ignored);
  if (!write_all(file, bytes) || ::fsync(::fileno(file.get())) != 0 ||
      std::rename(temporary.c_str(), target.c_str()) != 0) {
    const int cause = errno;
    fs::remove(temporary, ignored);
    fail("write", path, cause);
  }
}

}  // namespace dtplan
