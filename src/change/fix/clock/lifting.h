#pragma once

#include "change/fix/clock/formula.h"
#include "change/fix/rewrite.h"

// Lifting removes the clock (CURRENT_DATE and the like) from a query. Each SELECT passes its clock-dependent columns to
// the enclosing one as formulas.
namespace dtplan::change {

inline constexpr std::string_view base_suffix = "_base";

// The tables that have become a view over a clock-free base table, by id.
using LiftedTables = std::map<std::size_t, LiftedColumns>;

// Remembers how the user spelt each column name, so that generated SQL uses the same letter case and quotes.
class Spellings {
 public:
  explicit Spellings(const Definition& definition);

  std::string operator()(const std::string& stored) const;
  std::string add(std::string_view written);  // returns the name as Snowflake stores it

 private:
  std::map<std::string, std::string> written_;
  bool is_lower_ = false;
};

inline constexpr const char* only_clock = "one of its SELECTs returns only the clock";

// The state of lifting one query. Its scans are visited from the innermost to the outermost.
struct Lifting {
  struct Output {
    bool has_deferred = false;
    std::vector<std::string> helpers;
    std::optional<UnknownRun> unknown;
    std::vector<resolve::Type> added_types;  // of the helper columns appended to this SELECT's own list
    bool is_only_clock = false;              // like `SELECT CURRENT_DATE AS today`, which is removed entirely

    bool is_changed() const { return has_deferred || !helpers.empty(); }
  };

  Lifting(const Definition& given, const LiftedTables& tables, std::set<std::string> names_in_use);

  const Definition& definition;
  const LiftedTables& lifted;
  Spellings spellings;
  std::set<std::string> reserved;  // names that helpers must avoid, since readers use them unqualified
  // For each unqualified name, the last scan that uses it, as an index into `tree.finished`.
  std::map<std::string_view, std::size_t> last_use;
  std::size_t place = 0;
  std::map<resolve::ColumnId, Formula> deferred;
  std::map<resolve::ScanId, Output> outputs;
  std::map<std::string, resolve::Type> helper_types;
  std::optional<Formula> row_limit;
  std::vector<Edit> edits;
  std::string declined;
  std::set<std::string> assumptions;  // each completes "it assumes that ..."

  bool decline(std::string why);
  const LiftedColumns* lifted_table(const resolve::Scan& scan) const;
  UnknownRun unknown_run(const resolve::Scan& scan);
};

bool lift_out_of_select(Lifting& lifting, const resolve::Scan& scan);

// Null, with the reason in `lifting`, if the clock would have to stay somewhere that keeps the table FULL.
std::optional<LiftedColumns> lift_clock(Lifting& lifting);

}  // namespace dtplan::change
