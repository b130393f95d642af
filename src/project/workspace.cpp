#include "project/workspace.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "base/limits.h"
#include "base/name.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/files/trees.h"
#include "project/known_files.h"
#include "project/migrations/migration.h"

namespace dtplan::project {
namespace {

// Sorts the findings and drops repeats, so that the output does not depend on the timing of threads.
void put_in_order(std::vector<Finding>& findings) {
  const auto key = [](const Finding& finding) {
    return std::tuple(finding.span ? std::string_view(finding.span.file->path()) : "", finding.span.begin,
                      std::string_view(finding.rule), std::string_view(finding.message));
  };
  std::ranges::sort(findings, {}, key);
  findings.erase(std::ranges::unique(findings, {}, key).begin(), findings.end());
}

}  // namespace

Workspace::Workspace(const Request& given_request, const settings::Settings& given_settings)
    : request(given_request),
      settings(given_settings),
      tree_(with_files(request.tree ? request.tree : disk(), request.unsaved)),
      working_folder_(std::filesystem::current_path()) {}

std::string Workspace::shown(std::string_view path) const { return relative_to(working_folder_, path); }

bool Workspace::offers_target(const std::vector<std::string>& names) {
  const bool found = std::ranges::any_of(names, [&](const auto& name) { return equal_ignoring_case(name, target()); });
  targets_.insert_range(names);
  target_found_ = target_found_ || found;
  return found;
}

void Workspace::set_files(std::vector<File> files) {
  // If a path occurs twice, keep the entry that is not hidden, then the one named on the command line, then the one
  // that is not generated.
  std::ranges::sort(files, [](const File& a, const File& b) {
    return std::tie(a.path, a.hidden, b.named, a.generated) < std::tie(b.path, b.hidden, a.named, b.generated);
  });
  files.erase(std::ranges::unique(files, {}, &File::path).begin(), files.end());
  files_.reserve(files.size());
  for (File& file : files) (file.hidden ? hidden_files_ : files_).push_back(std::move(file));
  loaded_.reserve(files_.size());  // a rehash under the lock would stall all threads
}

std::span<File> Workspace::files_under(const std::string& folder) {
  const std::string prefix = child_of(folder, "");
  const auto first = std::ranges::lower_bound(files_, prefix, {}, &File::path);
  return {first,
          std::partition_point(first, files_.end(), [&](const File& file) { return file.path.starts_with(prefix); })};
}

File* Workspace::find(std::string_view path) {
  const auto found = std::ranges::lower_bound(files_, path, {}, &File::path);
  return found != files_.end() && found->path == path ? &*found : nullptr;
}

std::string Workspace::root_of(std::string_view path) const {
  for (std::string_view folder = path; folder != "/"; folder = parent_of(folder)) {
    if (roots_.contains(folder)) return std::string(folder);
  }
  return "/";
}

std::shared_ptr<const SourceFile> Workspace::source_file(std::string shown_path, std::string text) const {
  if (auto same = request.known ? request.known->find(shown_path, text) : nullptr) return same;
  return std::make_shared<const SourceFile>(std::move(shown_path), std::move(text));
}

const SourceFile* Workspace::load(const std::string& path) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = loaded_.find(path); found != loaded_.end()) return found->second.file;
  }
  Content content = content_of(tree_->read(path, limits::file_bytes));
  auto file = source_file(shown(path), content ? std::move(*content) : "");
  {
    const std::scoped_lock lock(mutex_);
    const auto [entry, added] = loaded_.try_emplace(path, Loaded{content ? file.get() : nullptr});
    if (added) result_.sources.push_back(file);
    if (content || !added) return entry->second.file;
  }
  refuse(*file, content.error());
  return nullptr;
}

bool Workspace::has_loaded(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return loaded_.contains(path);
}

void Workspace::refuse(const SourceFile& file, const Refusal& why) {
  count_failure();
  if (const auto& fault = why.decoded.fault) {
    const SourceFile text(file.path(), why.decoded.text);
    const auto offset = static_cast<std::uint32_t>(fault->offset);
    std::uint32_t end = offset + 1;
    while (end < text.text().size() && !starts_character(text.text()[end])) ++end;
    report({.rule = "unreadable-file",
            .severity = Severity::error,
            .confidence = Confidence::likely,
            .message = fmt("`{}` was not read: {}", file.path(), fault->cause),
            .help = "retype the characters that your editor shows wrongly, and save the file as UTF-8",
            .span = {veiled(text, {{&text, offset, end}}), offset, end}});
    return;
  }
  const bool is_large = why.kind == Refusal::Kind::too_large;
  report({.rule = is_large ? "limit-exceeded" : "file-not-read",
          .confidence = Confidence::unknown,
          .message = is_large
                         ? fmt("`{}` is over the limit of {} MB for a file", file.path(), limits::file_bytes >> 20U)
                         : fmt("`{}` was not read: it is not text, so it may be compressed or encrypted", file.path()),
          .help = fmt("{} it, or list it under `exclude` in the [project] settings", is_large ? "split" : "unpack"),
          .span = {&file}});
}

Workspace::Content Workspace::content_of(std::optional<std::string> bytes) {
  if (!bytes) return std::unexpected(Refusal{Refusal::Kind::too_large});
  Decoded decoded = Decoder().decode(std::move(*bytes));
  if (looks_binary(decoded.text)) return std::unexpected(Refusal{Refusal::Kind::binary});
  if (decoded.fault) return std::unexpected(Refusal{Refusal::Kind::encoding, std::move(decoded)});
  return std::move(decoded.text);
}

const SourceFile* Workspace::load_standard_input() {
  // Standard input can be read only once, so a later analysis reuses its text.
  const SourceFile* earlier = request.known ? request.known->standard_input().get() : nullptr;
  Content content =
      earlier ? Content(std::string(earlier->text())) : content_of(read_standard_input(limits::file_bytes));
  const SourceFile* file = keep(std::string(standard_input_name), content ? std::move(*content) : "");
  count_file();
  if (!content) refuse(*file, content.error());
  return content ? file : nullptr;
}

const SourceFile* Workspace::load_definitions(const std::string& path) {
  std::unique_lock lock(mutex_);
  auto entry = loaded_.find(path);
  if (entry == loaded_.end()) {
    lock.unlock();
    load(path);
    lock.lock();
    entry = loaded_.find(path);
  }
  if (!std::exchange(entry->second.counted, true)) count_file();
  return entry->second.file;
}

const SourceFile* Workspace::keep(std::string shown_path, std::string text) {
  auto file = source_file(std::move(shown_path), std::move(text));
  const std::scoped_lock lock(mutex_);
  return result_.sources.emplace_back(std::move(file)).get();
}

const SourceFile* Workspace::veiled(const SourceFile& file, std::vector<Span> visible) {
  std::string text(file.text());
  std::ranges::sort(visible, {}, &Span::begin);
  visible.push_back({.begin = static_cast<std::uint32_t>(text.size())});
  std::size_t at = 0;
  for (const Span& span : visible) {
    while (at < span.begin) {
      std::size_t length = 1;
      while (at + length < text.size() && !starts_character(text[at + length])) ++length;
      // Replace each character with a blank that has as many UTF-8 bytes, so that offsets and columns both stay.
      constexpr std::array blanks = {" ", "\u00A0", "\u2002", "\U000E0020"};
      if (text[at] != '\n' && text[at] != '\r') std::copy_n(blanks.at(length - 1), length, text.data() + at);
      at += length;
    }
    at = std::max<std::size_t>(at, span.end);
  }
  return keep(file.path(), std::move(text));
}

void Workspace::report(Finding finding) {
  const std::scoped_lock lock(mutex_);
  result_.findings.push_back(std::move(finding));
}

void Workspace::report_unread(const std::string& path, std::string_view why, Span place) {
  report({.rule = "file-not-read",
          .severity = Severity::note,
          .confidence = Confidence::unknown,
          .message = fmt("`{}` was not read: {}", shown(path), why),
          .span = place ? place : Span{keep(shown(path), "")}});
}

void Workspace::note_unfollowed(std::vector<Outside::Unfollowed> definitions) {
  const std::scoped_lock lock(mutex_);
  result_.outside.unfollowed.append_range(definitions);
}

std::shared_ptr<const Migration> Workspace::note_migration(Migration migration) {
  return result_.migrations.emplace_back(std::make_shared<const Migration>(std::move(migration)));
}

// Two projects may give different columns for one name. Then neither list is trusted, and the columns are unknown.
void Workspace::add_outside_table(const Name& name, Outside::Table table) {
  const auto [entry, is_new] = result_.outside.tables.try_emplace(name, table);
  if (is_new) return;
  entry->second.complete &= table.complete;
  if (entry->second.columns != table.columns) entry->second = {.complete = false};
}

void Workspace::add(const std::string& root, const std::string& style, Script script) {
  Part& part = parts_[shown(root)];
  if (!std::ranges::contains(part.styles, style)) part.styles.push_back(style);
  if (script.database.empty()) script.database = fold_identifier(settings.project.database);
  if (script.schema.empty()) script.schema = fold_identifier(settings.project.schema);
  note_scripted(*script.file);
  part.scripts.push_back(std::move(script));
}

FlatSet<std::string_view> Workspace::scripted_paths() const {
  FlatSet<std::string_view> paths;
  for (const SourceFile* file : scripted_) paths.insert(file->path());
  return paths;
}

Repository Workspace::finish() && {
  if (!target().empty() && !targets_.empty() && !target_found_) {
    const std::vector<std::string> known(targets_.begin(), targets_.end());
    throw Error(fmt("there is no target `{}`; the targets are {}", target(), join(known, ", ")));
  }
  for (auto& [root, part] : parts_) {
    result_.projects.push_back({.root = root, .style = join(part.styles, " and "), .scripts = std::move(part.scripts)});
  }
  put_in_order(result_.findings);
  result_.targets.assign(targets_.begin(), targets_.end());
  result_.files = file_count_;
  result_.failed = failure_count_;
  return std::move(result_);
}

Span first_line(const SourceFile& file) {
  const std::string_view text = file.text();
  return {&file, 0, static_cast<std::uint32_t>(std::min(text.find_first_of("\r\n"), text.size()))};
}

}  // namespace dtplan::project
