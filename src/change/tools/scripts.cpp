#include "base/text.h"
#include "change/tools/tool.h"

// For loose files and dumps. Nothing says how they are run, so assume that each statement whose meaning changed runs.
namespace dtplan::change {
namespace {

void plan_loose_statement(const ToolStep& step) {
  if (step.planned.edits.query || !same_statement(step.was, step.is)) run_statement(step);
}

}  // namespace

void run_statement(const ToolStep& step) {
  const ast::Create& create = *step.is.written;
  const Edits& edits = step.planned.edits;
  // A plain CREATE cannot run twice. Assume that a derived object is recreated, and a table of stored rows is altered.
  const bool is_plain = !create.or_replace && !create.or_alter && !create.if_not_exists;
  const bool holds_own_rows = step.is.kind == catalog::Kind::table && !create.query && !edits.kind;
  if (is_plain && holds_own_rows && !step.is_cleared) return;
  if (create.or_replace || step.is_cleared || is_plain) {
    step.replace(create.or_replace ? "CREATE OR REPLACE runs" : "it is dropped and created again");
  } else if (create.or_alter) {
    if (edits.any()) step.alter("CREATE OR ALTER changes it in place");
  } else if (edits.any() && !same_statement(step.was, step.is)) {
    const std::string how = "IF NOT EXISTS leaves it as it is";
    if (!step.is.has_query()) return step.withhold(how);
    step.warn_not_deployed(fmt("the edit to {} will not be deployed: {}", step.is.quoted(), how), how,
                           "write CREATE OR ALTER, or CREATE OR REPLACE")
        .span = create.if_not_exists;
  }
}

const Tool scripts_tool{
    .plan = plan_loose_statement,
    .assumption =
        "Loose SQL files: assumes that only the statements whose meaning changed are run. Running a whole file "
        "rebuilds every table that it replaces."};

}  // namespace dtplan::change
