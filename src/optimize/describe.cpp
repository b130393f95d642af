#include "optimize/describe.h"

#include <algorithm>
#include <array>

#include "base/duration.h"
#include "base/masking.h"
#include "base/text.h"

namespace dtplan::optimize {
namespace {

using Kind = Edit::Kind;

std::string name_of(const model::Pipeline& pipeline, const Edit& edit) {
  return edit.is_of_warehouse() ? quote_identifier(pipeline.warehouses[edit.object].name)
                                : pipeline.tables[edit.object].name.text();
}

std::string title_of(const Current& current, const Edit& edit) {
  const std::string name = name_of(current.pipeline, edit);
  const std::string value = value_text(edit, current.pipeline);
  switch (edit.kind) {
    case Kind::lag:
      return fmt("relax the lag of `{}` from {} to {}", name,
                 format_duration(current.pipeline.tables[edit.object].lag.seconds), value);
    case Kind::mode: return fmt("refresh `{}` in {} mode", name, value);
    case Kind::warehouse: return fmt("move `{}` to `{}`", name, value);
    case Kind::transient: return fmt("make `{}` TRANSIENT", name);
    case Kind::auto_suspend: return fmt("suspend `{}` after {} idle seconds", name, value);
    case Kind::size: break;
  }
  return fmt("resize `{}` from {} to {}", name, to_string(current.evaluation.inputs.warehouses[edit.object].size()),
             value);
}

std::string title_of(const Current& current, const Edits& edits) {
  const Edit& first = edits.front();
  if (first.kind == Kind::warehouse && edits.size() > 1) {
    return fmt("move {} from `{}` to `{}`", counted(edits.size(), "table"),
               current.evaluation.inputs.warehouses[*current.pipeline.tables[first.object].warehouse].name,
               value_text(first, current.pipeline));
  }
  if (edits.size() == 1) return title_of(current, first);
  if (edits.size() == 2) return title_of(current, first) + ", and " + title_of(current, edits.back());
  const auto lags = static_cast<std::size_t>(std::ranges::count(edits, Kind::lag, &Edit::kind));
  const Edit longest =
      std::ranges::max(edits, {}, [](const Edit& edit) { return edit.kind == Kind::lag ? edit.value : 0; });
  return fmt("relax {} together, to at most {}{}", counted(lags, "lag"), value_text(longest, current.pipeline),
             lags < edits.size() ? fmt(", and suspend {} sooner", counted(edits.size() - lags, "warehouse")) : "");
}

std::string lag_caveat(const Current& current, const Edit& edit) {
  if (edit.value == 0) return "Anyone who queries it directly gets data only as fresh as its downstream tables need.";
  const auto needed = current.evaluation.inputs.tables[edit.object].needed_lag_seconds;
  const std::string verdict = !needed ? "set its needed_lag if that is acceptable"
                              : *needed < static_cast<double>(edit.value)
                                  ? "its needed_lag is " + format_duration(*needed)
                                  : "its needed_lag allows that";
  return fmt("Its data, and that of the DOWNSTREAM tables that feed it, may be {} old; {}.",
             value_text(edit, current.pipeline), verdict);
}

std::string caveat_of(const Current& current, const Edit& edit) {
  switch (edit.kind) {
    case Kind::lag: return lag_caveat(current, edit);
    case Kind::mode:
      return current.pipeline.tables[edit.object].outcome.verdict == model::Verdict::full
                 ? "The table is rebuilt once, and a complex query can be slower incrementally: compare its refresh "
                   "times."
                 : "Snowflake then decides when to rebuild it, by a rule that it does not publish.";
    case Kind::warehouse:
      return "The tables' owner needs USAGE on that warehouse. Their refreshes queue with its other work, and their "
             "cost is mixed into its bill.";
    case Kind::transient:
      return "It loses fail-safe and keeps at most a day of Time Travel. Replacing it rebuilds it and its downstream "
             "incremental tables once.";
    case Kind::auto_suspend:
      return fmt("The warehouse loses its cache at each suspend, which slows any other queries on it.{}",
                 current.evaluation.inputs.warehouses[edit.object].known_auto_suspend
                     ? ""
                     : " Its present AUTO_SUSPEND is a guess: Snowflake's default of 600.");
    case Kind::size: break;
  }
  return edit.value < static_cast<std::size_t>(current.evaluation.inputs.warehouses[edit.object].size())
             ? "Refreshes and any other queries take longer, and large ones may spill to disk, which is not modelled."
             : "This saves credits only if refreshes speed up in proportion to the size, and only large refreshes do.";
}

std::string assignment_for(const model::Pipeline& pipeline, const Edit& edit) {
  constexpr std::array keys = {"lag", "mode", "warehouse", "transient", "auto_suspend", "size"};
  return fmt("{}.{}.{}={}", edit.is_of_warehouse() ? "warehouses" : "tables", name_of(pipeline, edit),
             keys[static_cast<std::size_t>(edit.kind)], value_text(edit, pipeline));
}

}  // namespace

void describe(const Current& current, Change& change) {
  change.title = title_of(current, change.edits);
  change.title.front() = upper(change.title.front());
  const bool many_lags = std::ranges::count(change.edits, Kind::lag, &Edit::kind) > 1;
  std::vector<std::string> caveats;
  for (const Edit& edit : change.edits) {
    change.assignments.push_back(assignment_for(current.pipeline, edit));
    const std::string caveat =
        many_lags && edit.kind == Kind::lag
            ? "Their data, and that of the DOWNSTREAM tables that feed them, may be as old as the new lags."
            : caveat_of(current, edit);
    if (!std::ranges::contains(caveats, caveat)) caveats.push_back(caveat);
  }
  if (!change.also_incremental.empty()) {
    const model::Table& first = current.pipeline.tables[change.also_incremental.front()];
    caveats.push_back(
        fmt("Snowflake resolves AUTO when a table is created, so also replace the {} downstream, starting with `{}`.",
            counted(change.also_incremental.size(), "AUTO table"),
            name_to_show(first.span.text(), quote_identifier(first.name.object))));
  }
  change.caveat = join(caveats, " ");
}

cost::Basis basis_of(const analysis::Analysis& analysis, std::span<const Edit> edits) {
  const cost::Plan& plan = analysis.evaluation.plan;
  cost::Basis basis = cost::Basis::measurements;
  for (const Edit& edit : edits) {
    const std::size_t warehouse = edit.is_of_warehouse()
                                      ? edit.object
                                      : analysis.evaluation.inputs.warehouse_of(analysis.pipeline.tables[edit.object]);
    basis = std::max(basis, plan.warehouses[warehouse].basis);
    // The refresh time in another mode or on another warehouse is an estimate, even if today's was measured.
    if (edit.kind != Kind::lag && edit.kind != Kind::auto_suspend) basis = std::max(basis, cost::Basis::settings);
  }
  return basis;
}

}  // namespace dtplan::optimize
