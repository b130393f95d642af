#include "change/fix/way_out.h"

#include "analysis/subjects.h"
#include "base/error.h"
#include "base/text.h"

namespace dtplan::change {
namespace {

std::optional<std::size_t> table_to_free(const analysis::Analysis& analysis, const std::optional<std::string>& typed) {
  if (!typed) return std::nullopt;
  const auto table = analysis::find_subject(analysis, *typed).table;
  if (!table) throw Error(fmt("`{}` is not a dynamic table", *typed));
  return table;
}

}  // namespace

WayOut::WayOut(const analysis::Analysis& analysis, const std::optional<std::string>& table, bool drop_stamps)
    : table_(table_to_free(analysis, table)),
      fixes_(table_ ? find_fixes(analysis, *table_, drop_stamps)
                    : find_fixes(analysis, FixOptions{.unsafe = true, .together = true, .drop_stamps = drop_stamps})),
      plan(plan_steps(analysis, fixes_)) {
  if (table_) keep_remaining_above(plan, *table_);
}

}  // namespace dtplan::change
