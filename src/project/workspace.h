#pragma once

#include <atomic>
#include <expected>
#include <map>
#include <mutex>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/encoding.h"
#include "base/flat_containers.h"
#include "project/project.h"

namespace dtplan::project {

inline constexpr std::string_view standard_input_name = "<stdin>";

struct File {
  std::string path;
  bool named = false;      // on the command line
  bool generated = false;  // under a folder called `out` or `target`, so probably build output
  bool claimed = false;    // a reader has taken it, so later readers skip it
  bool hidden = false;     // its name, or a folder's above it, starts with a dot
  std::string real_path;   // if `path` goes through a link, the file's other path; otherwise empty
};

// What the readers of all styles share: the files that were found, and the result so far. Each reader claims its own
// files and adds their scripts. Loading and reporting are safe on many threads.
class Workspace {
 public:
  Workspace(const Request& given_request, const settings::Settings& given_settings);

  const Request& request;
  const settings::Settings& settings;
  const FileTree& tree() const { return *tree_; }
  const std::string& working_folder() const { return working_folder_; }
  std::string target() const { return request.target.empty() ? settings.project.target : request.target; }

  // Records a project's targets, and returns whether target() is among them. finish() throws if some projects have
  // targets and none has that one.
  bool offers_target(const std::vector<std::string>& names);

  std::string shown(std::string_view path) const;  // relative to the working directory
  bool is_file(const std::string& path) const { return tree_->kind(path) == FileTree::Kind::file; }
  bool may_include(const std::string& path) const {
    return !request.allows_include || request.allows_include(tree().without_links(path));
  }

  void set_files(std::vector<File> files);
  std::span<File> files() { return files_; }  // by path
  std::span<File> files_under(const std::string& folder);
  std::span<const File> hidden_files() const { return hidden_files_; }  // no reader sees these
  File* find(std::string_view path);

  // A project's root. Scripts that no tool claims belong to the nearest one above them.
  void mark_root(std::string_view folder) { roots_.emplace(folder); }
  std::string root_of(std::string_view path) const;

  // These report a finding and return null for a file that is too large, is not text or mixes encodings.
  // load_definitions also adds the file to the count of files read.
  const SourceFile* load(const std::string& path);
  const SourceFile* load_definitions(const std::string& path);
  const SourceFile* load_standard_input();
  bool has_loaded(const std::string& path);
  const SourceFile* keep(std::string shown_path, std::string text);  // stores text made in memory as a file

  // A copy of `file` in which only `visible` can be read, at the same lines and columns. Findings quote their lines,
  // so places in a file that may hold secrets point into such a copy.
  const SourceFile* veiled(const SourceFile& file, std::vector<Span> visible = {});

  void report(Finding finding);
  void report_unread(const std::string& path, std::string_view why, Span place = {});
  void note_unfollowed(std::vector<Outside::Unfollowed> definitions);
  void add_outside_table(const Name& name, Outside::Table table);
  Recorded& recorded(const Name& table) { return result_.recorded[table]; }  // not thread-safe
  std::shared_ptr<const Migration> note_migration(Migration migration);
  void count_file() { ++file_count_; }
  void count_failure() { ++failure_count_; }

  void add(const std::string& root, const std::string& style, Script script);
  // Records that some script holds this file's statements.
  void note_scripted(const SourceFile& file) { scripted_.push_back(&file); }
  FlatSet<std::string_view> scripted_paths() const;  // those files' paths, relative to the working directory
  Repository finish() &&;

 private:
  struct Loaded {
    const SourceFile* file = nullptr;
    bool counted = false;
  };
  struct Part {
    std::vector<std::string> styles;
    std::vector<Script> scripts;
  };

  struct Refusal {
    enum class Kind { too_large, binary, encoding };
    Kind kind{};
    Decoded decoded;  // for `encoding`: the text, and where decoding failed
  };
  using Content = std::expected<std::string, Refusal>;

  static Content content_of(std::optional<std::string> bytes);
  std::shared_ptr<const SourceFile> source_file(std::string shown_path, std::string text) const;
  void refuse(const SourceFile& file, const Refusal& why);

  std::shared_ptr<const FileTree> tree_;
  std::string working_folder_;
  std::vector<File> files_;
  std::vector<File> hidden_files_;
  std::set<std::string, std::less<>> roots_;
  std::set<std::string> targets_;
  bool target_found_ = false;
  std::map<std::string, Part> parts_;
  std::vector<const SourceFile*> scripted_;
  std::mutex mutex_;
  FlatMap<std::string, Loaded> loaded_;
  Repository result_;
  std::atomic<std::size_t> file_count_ = 0;
  std::atomic<std::size_t> failure_count_ = 0;
};

Span first_line(const SourceFile& file);

}  // namespace dtplan::project
