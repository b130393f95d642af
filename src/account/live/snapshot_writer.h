#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/pending_file.h"
#include "tabular/rows.h"

namespace dtplan::account {

// Writes rows as JSON Lines beside `file`, and moves them there on commit(). Throws Error.
class SnapshotWriter : public tabular::Sink {
 public:
  explicit SnapshotWriter(const std::filesystem::path& file);

  void commit() { file_.commit(); }

  bool recognises(tabular::Columns) const override { return true; }
  void begin(tabular::Columns columns, std::size_t) override { columns_.assign(columns.begin(), columns.end()); }
  void row(tabular::Cells cells, std::size_t) override;
  void broken(std::size_t, const std::string& cause) override;

 private:
  PendingFile file_;
  std::vector<std::string> columns_;
};

}  // namespace dtplan::account
