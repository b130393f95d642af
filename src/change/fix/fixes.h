#pragma once

#include <functional>
#include <set>

#include "analysis/explanation.h"

namespace dtplan::change {

using TableKey = std::pair<std::string, Name>;  // a table's project, and its name before any fix

// One rewrite that went into a fix.
struct Attempt {
  std::string key;  // identifies the rewrite and the object that it edits
  std::string rule;
  std::set<TableKey> aims;  // it must make at least one of these tables incremental
  std::optional<Name> added_table;
};

// One definition or statement, rewritten, or a new file. The result has been analysed: no table is worse off.
struct Fix {
  enum class Delivery {
    in_place,
    migration,  // the definition is in a versioned migration, so `sql` goes into a new one
    by_hand,    // it is generated, so `sql` shows what the generator should yield
  };

  Delivery delivery = Delivery::in_place;
  std::shared_ptr<const SourceFile> file;  // as it was read; for generated SQL, as it was rendered
  Span span;
  std::string text;  // takes the place of `span`
  std::string sql;   // the whole new definition
  bool is_new_file = false;

  std::string object;
  TableKey subject;
  std::vector<std::string> summaries;  // imperative clauses
  std::vector<std::string> caveats;
  bool safe = true;                                     // cannot change a result
  std::set<std::pair<std::string, std::string>> mends;  // the findings that it resolves, as table and rule
  std::vector<Attempt> attempts;

  std::optional<Name> base;  // the new base table, when the fixed table becomes a view
  std::string base_as_written;

  // A fix that refers to a table created by another fix works only together with that fix.
  std::set<TableKey> makes;
  std::set<TableKey> names;

  bool is_tied() const { return !makes.empty() || !names.empty(); }
};

// A table that uses the clock only in plain timestamp columns that nothing in the project reads.
struct UnreadStamps {
  Name table;
  std::vector<std::string> columns;
};

struct Fixes {
  std::vector<Fix> offered;
  std::map<std::pair<std::string, std::string>, std::string> declined;  // by table and rule: why there is no fix
  std::vector<UnreadStamps> unread_stamps;
  std::shared_ptr<const analysis::Analysis> result;  // the project with all the fixes; null if there are none

  const std::string* why_declined(const std::string& table, const std::string& rule) const {
    const auto found = declined.find({table, rule});
    return found == declined.end() ? nullptr : &found->second;
  }
};

struct FixOptions {
  bool unsafe = false;
  bool together = false;  // all will be applied, so one may build on another
  bool in_place_only = false;
  bool drop_stamps = false;
  std::function<bool(const Finding&)> wanted;  // which findings to fix; all if it is not set
};

// Returns the fixes sorted by file and position. It analyses the project a bounded number of times, however many fixes
// there are, and not at all when no rewrite applies.
Fixes find_fixes(const analysis::Analysis& analysis, const FixOptions& options);

// The in-place fixes for the objects of these findings, including unsafe ones.
Fixes find_fixes(const analysis::Analysis& analysis, std::span<const Finding> findings);

// The fixes for one table and its upstream tables, including unsafe ones.
Fixes find_fixes(const analysis::Analysis& analysis, std::size_t table, bool drop_stamps = false);

// Adds to each finding the reason why it has no fix.
void note_declined(const Fixes& fixes, std::span<Finding> findings);

// A file's text after these fixes, which must all belong to that file.
std::string fixed_text(std::span<const Fix> fixes);

// The fixes that are made in place, file by file.
std::vector<std::span<const Fix>> by_file(std::span<const Fix> fixes);

}  // namespace dtplan::change
