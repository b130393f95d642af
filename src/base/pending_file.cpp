#include "base/pending_file.h"

#include <array>
#include <atomic>
#include <cerrno>
#include <system_error>

#include "base/error.h"
#include "base/text.h"
#include "os/file_attributes.h"
#include "os/files.h"
#include "os/program.h"

namespace dtplan {
namespace {

namespace fs = std::filesystem;

// The temporary files that abandon_all() deletes. It runs in a signal handler, which may not lock or allocate, so this
// is a fixed array. No command has more than a few open at once.
std::array<std::atomic<const char*>, 16> temporaries;

void replace_entry(const char* old_entry, const char* new_entry) {
  for (auto& entry : temporaries) {
    if (const char* expected = old_entry; entry.compare_exchange_strong(expected, new_entry)) return;
  }
}

}  // namespace

PendingFile::PendingFile(fs::path path) : path_(std::move(path)) {
  std::error_code ignored;
  const auto status = fs::status(path_, ignored);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    stream_ = os::open_for_writing(path_, os::Writing::existing_file);
    if (!stream_) fail();
    return;
  }
  replaces_ = fs::exists(status);
  if (replaces_) {
    if (!os::is_writable(path_)) leave_alone("is read-only");
    // Writing in place would keep the links, but could stop half way.
    if (fs::hard_link_count(path_) > 1) leave_alone("has other hard links, which replacing it would break");
  } else if (fs::is_symlink(path_, ignored)) {
    leave_alone("is a link that leads nowhere");
  }
  target_ = replaces_ ? fs::canonical(path_) : path_;
  temporary_ = fmt("{}.{}.tmp", target_.string(), os::process_id());
  replace_entry(nullptr, temporary_.c_str());
  // Private until it has the old file's permissions.
  stream_ = os::open_for_writing(temporary_, replaces_ ? os::Writing::new_private_file : os::Writing::new_file);
  if (!stream_) {
    forget();
    fail();
  }
}

PendingFile::~PendingFile() {
  std::fclose(stream_);
  if (!temporary_.empty()) os::remove_file(temporary_.c_str());
  forget();
}

void PendingFile::write(std::string_view bytes) {
  if (std::fwrite(bytes.data(), 1, bytes.size(), stream_) != bytes.size()) fail();
}

void PendingFile::commit() {
  if (std::fflush(stream_) != 0) fail();
  if (temporary_.empty()) return;
  if (replaces_) {
    if (const auto lost = os::copy_attributes(target_, stream_)) leave_alone("would lose its " + *lost);
  }
  if (!os::save_to_disk(stream_) || std::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void PendingFile::abandon_all() {
  for (const auto& entry : temporaries) {
    if (const char* temporary = entry.load()) os::remove_file(temporary);
  }
}

void PendingFile::fail() const {
  const int cause = errno;
  throw Error(fmt("cannot write {}: {}", path_.string(), std::generic_category().message(cause)));
}

void PendingFile::leave_alone(std::string_view cause) const {
  throw Error(fmt("{} {}, so it was left alone", path_.string(), cause));
}

void PendingFile::forget() { replace_entry(temporary_.c_str(), nullptr); }

}  // namespace dtplan
