#include "account/live/snapshot_writer.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/secrets.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

std::filesystem::path with_its_folder(const std::filesystem::path& file) {
  std::error_code ignored;  // opening the file reports the cause
  std::filesystem::create_directories(file.parent_path(), ignored);
  return file;
}

}  // namespace

SnapshotWriter::SnapshotWriter(const std::filesystem::path& file) : file_(with_its_folder(file)) {}

void SnapshotWriter::row(tabular::Cells cells, std::size_t) {
  nlohmann::ordered_json object;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    auto& value = object[lower(columns_[i])];
    if (!cells[i].empty()) value = without_credentials(cells[i]);
  }
  file_.write(object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
}

void SnapshotWriter::broken(std::size_t, const std::string& cause) { throw Error(cause); }

}  // namespace dtplan::account
