#include "account/live/snapshot_writer.h"

#include <unistd.h>

#include <cerrno>
#include <nlohmann/json.hpp>

#include "account/credentials.h"
#include "base/error.h"
#include "base/text.h"

namespace dtplan::account {

SnapshotWriter::SnapshotWriter(std::filesystem::path file)
    : file_(std::move(file)), temporary_(fmt("{}.{}.tmp", file_.string(), ::getpid())) {
  std::error_code ignored;  // opening the file reports the cause
  std::filesystem::create_directories(file_.parent_path(), ignored);
  stream_ = std::fopen(temporary_.c_str(), "wb");
  if (stream_ == nullptr) fail();
}

SnapshotWriter::~SnapshotWriter() {
  std::fclose(stream_);
  std::remove(temporary_.c_str());
}

void SnapshotWriter::row(tabular::Cells cells, std::size_t) {
  nlohmann::ordered_json object;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    auto& value = object[lower(columns_[i])];
    if (!cells[i].empty()) value = without_credentials(cells[i]);
  }
  const std::string line = object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
  if (std::fwrite(line.data(), 1, line.size(), stream_) != line.size()) fail();
}

void SnapshotWriter::broken(std::size_t, const std::string& cause) { throw Error(cause); }

void SnapshotWriter::commit() {
  if (std::fflush(stream_) != 0 || ::fsync(::fileno(stream_)) != 0) fail();
  if (std::rename(temporary_.c_str(), file_.c_str()) != 0) fail();
}

void SnapshotWriter::fail() const {
  const int cause = errno;
  throw Error(fmt("cannot write {}: {}", file_.string(), std::generic_category().message(cause)));
}

}  // namespace dtplan::account
