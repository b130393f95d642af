#pragma once

#include <cstdio>
#include <filesystem>
#include <string>
#include <vector>

#include "tabular/rows.h"

namespace dtplan::account {

// Writes rows as JSON Lines beside `file`, and moves them there on commit(). Throws Error.
class SnapshotWriter : public tabular::Sink {
 public:
  explicit SnapshotWriter(std::filesystem::path file);
  ~SnapshotWriter() override;
  SnapshotWriter(const SnapshotWriter&) = delete;
  SnapshotWriter& operator=(const SnapshotWriter&) = delete;

  void commit();

  bool recognises(tabular::Columns) const override { return true; }
  void begin(tabular::Columns columns, std::size_t) override { columns_.assign(columns.begin(), columns.end()); }
  void row(tabular::Cells cells, std::size_t) override;
  void broken(std::size_t, const std::string& cause) override;

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path file_;
  std::string temporary_;
  std::FILE* stream_ = nullptr;
  std::vector<std::string> columns_;
};

}  // namespace dtplan::account
