#pragma once

#include "change/fix/clock/lifting.h"

// A dynamic table cannot read a view over another dynamic table. So when a table becomes a view, its readers are
// redirected to the base table.
namespace dtplan::change {

// Whether a SELECT's result would change if a source had different or additional columns.
bool needs_whole_rows(const Definition& definition, const resolve::Scan& select);
bool uses_bare(const Definition& definition, const SelectScan& select, std::span<const std::string> names);

// Whether every reference to the table in the query can be redirected to another table.
bool can_read_base_of(const Definition& reader, const Object& table);

// Makes the source read the base table. If columns are qualified by the old name, that stays as an alias: `FROM t`
// becomes `FROM t_base AS t`. Set `is_named` if other edits will add such columns.
void read_base_table(const Definition& definition, const resolve::Source& source, bool is_named,
                     std::vector<Edit>& edits);

// The edits for a reader that is not lifted itself. If it needs columns that a lifted table lost, a subquery computes
// them again, and that table is listed in `inlined`.
struct Redirection {
  std::vector<Edit> edits;
  std::vector<const Object*> inlined;
};

Redirection redirect_reader(const Definition& definition, const LiftedTables& lifted);

// The select list that restores a lifted table's original columns, except `left_out`.
struct RestoredItem {
  std::string text;
  std::string comment;
  std::vector<std::string> heading;
  bool is_name = false;
};

std::vector<RestoredItem> restored_items(const LiftedColumns& table, const std::set<std::string>& left_out,
                                         const Spellings& spellings, const Code& code, Span at, bool may_star = true);

}  // namespace dtplan::change
