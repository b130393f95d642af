#pragma once

#include <set>

#include "analysis/live/follower.h"
#include "base/flat_containers.h"

namespace dtplan::analysis {

// Analyses one edited file without the rest of a large project. A file's neighbourhood is the tables that read its
// views and functions, plus everything that it or they read. Those files are analysed as if there were no others.
class Neighbourhoods {
 public:
  struct Early {
    Analysis part;  // kept alive because `findings` point into it, and into the whole analysis

    // For rules that look only upstream, these come from `part`. For other rules they come from the whole analysis,
    // shifted to follow the edit. Only findings in the edited file, or whose trails start there, are reliable.
    std::vector<Finding> findings;
  };

  explicit Neighbourhoods(std::shared_ptr<const Analysis> whole);

  // Null if the file was not a script, or if its neighbourhood is too large to save time.
  std::optional<Early> after_edit(const std::string& path, const Texts& unsaved) const;

  // Whether a rule's findings rest only on a file's neighbourhood.
  static bool looks_only_upstream(std::string_view rule);

 private:
  struct File {
    std::shared_ptr<const SourceFile> source;
    ShortList<const project::Script*, 1> scripts;
    std::vector<std::size_t> readers;     // the files of the dynamic tables that use its views and functions
    std::vector<std::size_t> properties;  // the YAML that names it as a model
    bool is_optional = false;             // false if every neighbourhood needs it, like settings and macros
  };

  struct Part {
    std::set<std::size_t> files;
    std::set<std::string> words;
  };

  void list_files();
  void list_makers();
  void list_readers();
  void list_properties();
  std::optional<std::size_t> file_of(const SourceFile* source) const;
  std::optional<Part> part_around(std::size_t file, const Texts& unsaved) const;
  Analysis analyze_part(const Part& part, const Texts& unsaved) const;

  std::shared_ptr<const Analysis> whole_;
  std::string working_folder_;
  std::vector<File> files_;
  FlatMap<std::string_view, std::size_t> by_path_;  // by the path that messages show
  ListsByName<std::size_t> makers_;                 // the files that define or change an object, by its longest_word()
  std::vector<std::size_t> needed_;                 // the files that are not optional
  std::size_t bytes_ = 0;
};

}  // namespace dtplan::analysis
