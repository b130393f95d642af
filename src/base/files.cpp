#include "base/files.h"

#include <system_error>

#include "base/error.h"
#include "base/limits.h"
#include "base/pending_file.h"
#include "base/text.h"
#include "os/files.h"

namespace dtplan {
namespace {

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view cause) {
  throw Error(fmt("cannot read {}: {}", path.string(), cause));
}

}  // namespace

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  if (std::filesystem::is_other(path, ignored)) fail(path, "it is a pipe or a device");
  return std::filesystem::exists(std::filesystem::symlink_status(path, ignored));
}

std::string read_file(const std::filesystem::path& path) try {
  auto bytes = os::read_file(path, limits::file_bytes);
  if (!bytes) fail(path, fmt("it is over the limit of {} MB for a file", limits::file_bytes >> 20U));
  return std::move(*bytes);
} catch (const std::system_error& error) {
  fail(path, error.code().message());
}

void write_file_atomically(const std::filesystem::path& path, std::string_view bytes) {
  PendingFile file(path);
  file.write(bytes);
  file.commit();
}

}  // namespace dtplan
