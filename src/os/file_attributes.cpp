#include "os/file_attributes.h"

#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#include <copyfile.h>
#include <sys/acl.h>
#else
#include <linux/limits.h>
#include <sys/xattr.h>
#endif

#include <cerrno>
#include <memory>
#include <ranges>
#include <system_error>

#include "os/open_file.h"

namespace dtplan::os {
namespace {

std::string with_errno(std::string_view what) {
  const int cause = errno;
  return std::string(what) + " (" + std::generic_category().message(cause) + ")";
}

#ifdef __APPLE__

// On macOS, the access control list is not an extended attribute.
std::optional<std::string> copy_access_list(int from, int to) {
  using List = std::unique_ptr<std::remove_pointer_t<acl_t>, int (*)(void*)>;
  List list(::acl_get_fd_np(from, ACL_TYPE_EXTENDED), ::acl_free);
  if (!list) {
    if (errno != ENOENT && errno != ENOTSUP && errno != EOPNOTSUPP) return with_errno("access control list");
    // A new file inherits entries from its folder, which the old one may not have.
    if (!List(::acl_get_fd_np(to, ACL_TYPE_EXTENDED), ::acl_free)) return std::nullopt;
    list.reset(::acl_init(0));
  }
  if (!list || ::acl_set_fd_np(to, list.get(), ACL_TYPE_EXTENDED) != 0) return with_errno("access control list");
  return std::nullopt;
}

std::optional<std::string> copy_extended_attributes(const char* from, int to) {
  const OpenFile old(from);
  if (old.descriptor < 0 || (::fcopyfile(old.descriptor, to, nullptr, COPYFILE_XATTR) != 0 && errno != ENOTSUP)) {
    return with_errno("extended attributes");
  }
  return copy_access_list(old.descriptor, to);
}

#else

// What a call of the getxattr family puts in a buffer. Null when it fails.
std::optional<std::string> filled_by(const auto& call) {
  std::string buffer(XATTR_SIZE_MAX, '\0');
  const ssize_t size = call(buffer.data(), buffer.size());
  if (size < 0) return std::nullopt;
  return buffer.substr(0, static_cast<std::size_t>(size));
}

std::optional<std::string> copy_extended_attributes(const char* from, int to) {
  const auto names = filled_by([&](char* data, std::size_t size) { return ::listxattr(from, data, size); });
  if (!names) return errno == ENOTSUP ? std::nullopt : std::optional(with_errno("extended attributes"));
  // A new file inherits its folder's default list, which the old one may not have.
  constexpr const char* access_list = "system.posix_acl_access";
  if (::fgetxattr(to, access_list, nullptr, 0) > 0 && ::fremovexattr(to, access_list) != 0) {
    return with_errno("access control list");
  }
  for (const auto listed : std::views::split(*names, '\0')) {
    const std::string name(listed.begin(), listed.end());
    if (name.empty() || name == "security.ima" || name == "security.evm") continue;  // digests of the old content
    const auto has = filled_by([&](char* data, std::size_t size) { return ::fgetxattr(to, name.c_str(), data, size); });
    const auto value =
        filled_by([&](char* data, std::size_t size) { return ::getxattr(from, name.c_str(), data, size); });
    if (!value || (has != value && ::fsetxattr(to, name.c_str(), value->data(), value->size(), 0) != 0)) {
      return with_errno("attribute " + name);
    }
  }
  return std::nullopt;
}

#endif

}  // namespace

std::optional<std::string> copy_attributes(const std::filesystem::path& from, std::FILE* to) {
  const int descriptor = ::fileno(to);
  struct stat old{};
  struct stat made{};
  if (::stat(from.c_str(), &old) != 0 || ::fstat(descriptor, &made) != 0) return with_errno("owner and mode");
  if ((old.st_uid != made.st_uid || old.st_gid != made.st_gid) && ::fchown(descriptor, old.st_uid, old.st_gid) != 0) {
    return with_errno(old.st_uid != made.st_uid ? "owner" : "group");
  }
  if (auto lost = copy_extended_attributes(from.c_str(), descriptor)) return lost;
  // Last, since a change of owner clears the set-id bits.
  if (::fstat(descriptor, &made) != 0 ||
      (old.st_mode != made.st_mode && ::fchmod(descriptor, old.st_mode & 07777U) != 0))
    return with_errno("mode");
  return std::nullopt;
}

}  // namespace dtplan::os
