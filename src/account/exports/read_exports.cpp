#include <algorithm>
#include <array>
#include <set>

#include "account/exports/collector.h"
#include "base/error.h"
#include "base/progress.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::contains(extensions, lower(file.extension().string()));
}

bool is_hidden(const fs::path& path) {
  const std::string name = path.filename().string();
  return name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX";
}

std::vector<fs::path> files_under(const fs::path& path) {
  std::error_code fault;
  const auto status = fs::status(path, fault);
  if (!fault && !fs::is_directory(status)) return {path};
  std::vector<fs::path> files;
  std::set<fs::path> folders = {fs::canonical(path, fault)};  // links may lead to one folder twice
  for (fs::recursive_directory_iterator entry(path, fs::directory_options::follow_directory_symlink, fault), end;
       !fault && entry != end; entry.increment(fault)) {
    std::error_code ignored;
    const bool is_folder = entry->is_directory(ignored);
    if (is_hidden(entry->path()) || (is_folder && !folders.insert(fs::canonical(entry->path(), ignored)).second)) {
      entry.disable_recursion_pending();
    } else if (!is_folder && !has_extension(entry->path(), {".md", ".sql", ".toml", ".tmp"})) {
      files.push_back(entry->path());
    }
  }
  if (fault) throw Error(fmt("cannot read {}: {}", path.string(), fault.message()));
  std::ranges::sort(files);
  return files;
}

Time taken_at(const fs::path& file, const Reading& reading) {
  std::error_code fault;
  const auto written = fs::last_write_time(file, fault);
  if (reading.now_is_given || fault) return reading.now;
  return std::min(reading.now, std::chrono::floor<Time::duration>(fs::file_time_type::clock::to_sys(written)));
}

void read_export(const fs::path& file, const Reading& reading, Collector& collector) {
  const std::string shown = file.lexically_normal().generic_string();
  if (has_extension(file, {".xlsx", ".xls", ".ods", ".gz", ".zip", ".parquet"})) {
    return collector.warn(fmt("{} was not read; unpack it, or save it as CSV", shown));
  }
  collector.open(shown, taken_at(file, reading));
  if (!tabular::read_rows(file, collector)) {
    collector.warn(fmt("{} was not read: it has no header of an export that dtplan knows", shown));
  }
  collector.close();
}

// Several history exports can be merged, but two exports of current state may disagree.
void warn_of_rivals(Metadata& metadata) {
  for (const Kind kind : {Kind::tasks, Kind::streams, Kind::dynamic_tables}) {
    const auto exports = metadata.exports_of(kind);
    if (exports.empty() || exports.front()->origin == exports.back()->origin) continue;
    metadata.warnings.push_back(
        fmt("{} is in several files; where they list the same object, dtplan uses the last file ({})", title(kind),
            exports.back()->origin));
  }
}

}  // namespace

Metadata read_exports(const fs::path& path, const Reading& reading) {
  Collector collector(reading);
  const Activity activity("reading exports");
  for (const fs::path& file : files_under(path)) {
    if (std::error_code ignored; file == path || fs::is_regular_file(file, ignored)) {
      read_export(file, reading, collector);
    } else {
      collector.warn(fmt("{} was not read: it is a pipe, or a link that leads nowhere", file.generic_string()));
    }
  }
  Metadata metadata = std::move(collector).finish();
  warn_of_rivals(metadata);
  return metadata;
}

}  // namespace dtplan::account
