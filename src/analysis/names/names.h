#pragma once

#include <set>

#include "analysis/compilation.h"
#include "analysis/names/words.h"

// What each name in a project's text means.
namespace dtplan::analysis::names {

using catalog::Object;

// A column is one symbol for as long as it is passed on under its name: through CTEs, `*`, views and streams.
struct Symbol {
  enum class Kind {
    object,
    column,
    cte,
    ephemeral,  // a dbt model that becomes a CTE
    alias,
    built_in,  // or a function that is not known
  };

  Kind kind = Kind::object;
  std::string name;                // the last part, in stored form
  Span span;                       // where it got the name; none if that is not in the project
  const Object* object = nullptr;  // the object itself, or the one whose column list declares the column
  Name table;                      // for an outside table, or a column that nothing declares
  bool is_sure = true;             // false for a name that could mean several things

  bool operator==(const Symbol& other) const;
};

// A definition, or a statement of a body or a script.
struct Unit {
  const Object* object = nullptr;         // the object that it defines, if any
  const pipelines::Step* step = nullptr;  // null for a definition at the top level of a script
  const project::Script* script = nullptr;
  Span span;
};

struct Occurrence {
  Symbol symbol;
  Span span;              // the name's last part, or all of `extent` if a template produces it
  Span extent;            // the whole qualified name, or the template that produces it
  bool is_spelt = false;  // the name appears literally in the user's text
  bool declares = false;  // the symbol gets its name here
  Span definition;        // where "go to definition" leads
  const Unit* unit = nullptr;

  // Its column or call in the unit's resolved tree. A column outside any tree has `relation`, the table that it is in.
  std::optional<resolve::ColumnId> column;
  std::optional<resolve::ExpressionId> call;
  const Object* relation = nullptr;
};

struct TableColumn {
  const Object* object = nullptr;  // null for an outside table
  Name table;
  std::string column;

  auto operator<=>(const TableColumn&) const = default;
};

// Looks names up for hover, references and rename. It binds each statement on first use and caches the tree. The
// compilation must outlive it.
class Names {
 public:
  explicit Names(const Compilation& whole_project);

  const Compilation& compilation;

  // search.cpp
  std::vector<Occurrence> at(Span position);                    // several for a column of USING
  std::vector<Occurrence> references(const Occurrence& start);  // sorted by position
  std::vector<Occurrence> references_in(const SourceFile& file, const Occurrence& start);
  std::vector<Occurrence> all_named(std::string_view name);   // every use of the name, for any symbol
  std::vector<const Unit*> readers(const Occurrence& start);  // the units that may mention its symbol
  Span declared_source(const Occurrence& table) const;        // where dbt's YAML declares this source

  // units.cpp
  const std::deque<Unit>& units() const { return units_; }
  const resolve::Bound* bound(const Unit& unit);  // null if it has nothing to bind
  std::unique_ptr<resolve::Bound> bind(const Unit& unit) const;
  const Unit* unit_of(const Object& object) const;
  std::vector<std::string> tables_named(const Unit& unit) const;  // without their databases and schemas

  // queries.cpp: adds units for the queries that scripts run themselves.
  void read_queries(const catalog::ParsedScript& script);
  void read_queries(std::string_view word);  // for every script that contains the word

  // columns.cpp
  struct Traced {
    Symbol symbol;
    Span nearest;
  };
  Traced trace(const resolve::Tree& tree, resolve::ColumnId column);
  Traced trace(const Object& relation, const std::string& column);
  std::optional<resolve::ColumnId> result_column(const Object& relation, std::string_view column);
  std::vector<TableColumn> inputs_of(const Occurrence& column);
  // Follows the columns upstream to those that no query computes.
  std::vector<TableColumn> sources_of(std::vector<TableColumn> columns);

 private:
  using Filter = std::function<bool(Span extent, std::string_view name)>;
  class Collector;
  class MentionReader;

  struct OwnQuery {
    ast::Dml dml;
    ast::Statement statement;
    pipelines::Step step;
  };

  void add_unit(const Unit& unit);
  void collect(const Unit& unit, const Filter& wanted, std::vector<Occurrence>& found);  // occurrences.cpp
  void collect(const catalog::ParsedScript& script, const Filter& wanted,
               std::vector<Occurrence>& found);  // mentions.cpp: the names in text that the parser skips
  Traced trace_anew(const Object& relation, const std::string& column);
  std::vector<TableColumn> inputs_of(const Object& relation, const std::string& column);

  std::deque<Unit> units_;
  FlatMap<const project::Script*, std::vector<const Unit*>> units_in_;
  std::deque<OwnQuery> queries_;
  std::set<const project::Script*> queries_read_;
  FlatMap<const Object*, std::size_t> unit_of_;
  std::map<const Unit*, std::unique_ptr<resolve::Bound>> bound_;
  std::map<std::pair<const Object*, std::string>, Traced> traced_;
  int depth_ = 0;
};

inline constexpr std::string_view ephemeral_prefix = "__DBT__CTE__";

Symbol symbol_of(const Object& object);
Symbol symbol_of(const resolve::Reference& table);
Occurrence occurrence_of(Symbol symbol, Span extent);

// The relation whose columns a stream, a clone or a table made with LIKE has.
const Object* model_of(const Object& object);

}  // namespace dtplan::analysis::names
