#include <catch2/catch_test_macros.hpp>
#include <filesystem>
#include <map>

#include "project/files/paths.h"
#include "project/project.h"

namespace dtplan::project {
namespace {

// A tree that is not on the disk, as a git revision is not.
class MemoryTree final : public FileTree {
 public:
  explicit MemoryTree(const std::map<std::string, std::string>& files) {
    for (const auto& [path, text] : files) files_[child_of(std::filesystem::current_path().string(), path)] = text;
  }

  Kind kind(const std::string& path) const override {
    return files_.contains(path) ? Kind::file : list(path).empty() ? Kind::missing : Kind::directory;
  }

  std::vector<Entry> list(const std::string& folder) const override {
    std::vector<Entry> entries;
    for (const auto& [path, text] : files_) {
      if (!is_within(path, folder)) continue;
      const std::string_view inside = below(path, folder);
      const std::string name(inside.substr(0, inside.find('/')));
      if (entries.empty() || entries.back().name != name)
        entries.push_back({name, inside.contains('/') ? Kind::directory : Kind::file});
    }
    return entries;
  }

  std::optional<std::string> read(const std::string& path, std::size_t) const override { return files_.at(path); }

 private:
  std::map<std::string, std::string> files_;
};

Repository read(const std::map<std::string, std::string>& files) {
  return read_repository({.tree = std::make_shared<MemoryTree>(files)}, {});
}

TEST_CASE("every style is read through the file tree, and only the user's own SQL is editable") {
  const Repository repository = read({{"a/dbt_project.yml", "name: a"},
                                      {"a/models/model.sql", "select 1"},
                                      {"b/V1__once.sql", "select 1;"},
                                      {"b/R__again.sql", "select 1;"},
                                      {"c/main.tf", "resource \"snowflake_warehouse\" \"w\" { name = \"W\" }"},
                                      {"loose.sql", "select 1;"}});
  std::map<std::string, bool> editable;
  for (const Project& project : repository.projects) {
    for (const Script& script : project.scripts) editable[script.file->path()] = script.editable;
  }
  CHECK(editable == std::map<std::string, bool>{{"a/models/model.sql", false},
                                                {"b/V1__once.sql", false},
                                                {"b/R__again.sql", true},
                                                {"c/main.tf", false},
                                                {"loose.sql", true}});
}

TEST_CASE("SQL with no template is not copied") {
  const Repository repository = read({{"a.sql", "select {'a': {'b': 1}}, 'R&D' where a != b;"}});
  const Script& script = repository.projects.at(0).scripts.at(0);
  CHECK(script.sql.text().data() == script.file->text().data());
}

TEST_CASE("globs") {
  CHECK(glob_matches("a/**/c.sql", "a/c.sql"));
  CHECK(glob_matches("a/**/c.sql", "a/b/b/c.sql"));
  CHECK(glob_matches("a/**", "a/b/c"));
  CHECK_FALSE(glob_matches("a/**", "a"));
  CHECK_FALSE(glob_matches("*.sql", "a/b.sql"));
  CHECK(glob_matches("v[0-9]?.sql", "v1a.sql"));
}

}  // namespace
}  // namespace dtplan::project
