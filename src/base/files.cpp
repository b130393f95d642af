#include "base/files.h"

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "base/error.h"
#include "base/limits.h"
#include "base/pending_file.h"
#include "base/text.h"

namespace dtplan {
namespace {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view cause) {
  throw Error(fmt("cannot read {}: {}", path.string(), cause));
}

}  // namespace

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) fail(path, "it is a pipe or a device");
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

std::string read_file(const std::filesystem::path& path) {
  const std::string too_large = fmt("it is over the limit of {} MB for a file", limits::file_bytes >> 20U);
  std::error_code not_regular;
  if (std::filesystem::file_size(path, not_regular) > limits::file_bytes && !not_regular) fail(path, too_large);
  const std::unique_ptr<std::FILE, CloseFile> file(std::fopen(path.c_str(), "rbe"));
  if (!file) fail(path, std::generic_category().message(errno));
  std::string bytes;
  std::array<char, 65536> buffer;
  while (std::feof(file.get()) == 0) {
    const std::size_t got = std::fread(buffer.data(), 1, buffer.size(), file.get());
    if (std::ferror(file.get()) != 0) fail(path, std::generic_category().message(errno));
    if (bytes.size() + got > limits::file_bytes) fail(path, too_large);
    bytes.append(buffer.data(), got);
  }
  return bytes;
}

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace dtplan
