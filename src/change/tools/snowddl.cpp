#include <algorithm>

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/tools/tool.h"

// Follows compare_object in SnowDDL's resolvers.
namespace dtplan::change {
namespace {

// Each column's DEFAULT clause, by the column's name.
std::map<std::string, std::string> column_defaults(const Object& table) {
  std::map<std::string, std::string> defaults;
  std::string column;
  int depth = 0;
  bool in_default = false;
  for (const std::string& word : normal_words(table.written->head_text)) {
    depth += word == "(" ? 1 : word == ")" ? -1 : 0;
    if (depth == 0 || (depth == 1 && (word == "," || word == "(")))
      column.clear();
    else if (column.empty())
      column = word;
    in_default = !column.empty() && word != "WITH" && (in_default || word == "DEFAULT");
    if (in_default) defaults[column] += word;
  }
  return defaults;
}

// SnowDDL alters a number's precision and lengthens a string. Any other change of type needs a new table.
bool needs_new_column(const ast::ColumnDefinition& was, const ast::ColumnDefinition& is) {
  if (was.collation != is.collation) return true;
  if (!was.type || !is.type) return false;
  const knowledge::Type old_type = resolve::type_of(*was.type);
  const knowledge::Type type = resolve::type_of(*is.type);
  if (old_type.family != type.family || old_type.scale != type.scale) return true;
  return type.family == knowledge::Type::text ? type.size < old_type.size
                                              : type.family != knowledge::Type::number && type.size != old_type.size;
}

bool needs_new_table(const ToolStep& step) {
  if (step.planned.edits.kind) return true;
  std::set<std::string_view> names;
  for (const ast::ColumnDefinition& column : step.is.columns) names.insert(column.name.name);
  auto old_defaults = column_defaults(step.was);
  auto defaults = column_defaults(step.is);
  // The columns that stay must come first, in their old order.
  auto next = step.is.columns.begin();
  for (const ast::ColumnDefinition& old : step.was.columns) {
    if (!names.contains(old.name.name)) continue;
    if (next == step.is.columns.end() || next->name.name != old.name.name || needs_new_column(old, *next)) return true;
    ++next;
    const std::string& was = old_defaults[quote_identifier(old.name.name)];
    const std::string& is = defaults[quote_identifier(old.name.name)];
    if (!is.empty() && is != was && !(is.ends_with(".NEXTVAL") && was.ends_with(".NEXTVAL"))) return true;
  }
  return false;
}

bool needs_new_stream(const ToolStep& step) {
  const auto differs = [&](std::string_view option) { return step.was.is_true(option) != step.is.is_true(option); };
  return differs("APPEND_ONLY") || differs("INSERT_ONLY") ||
         (step.was.source && step.is.source && step.was.source->object->name != step.is.source->object->name);
}

void plan_snowddl_dynamic_table(const ToolStep& step) {
  const Edits& edits = step.planned.edits;
  if (edits.query || edits.kind || step.states_new_mode() || (edits.columns && !step.is.columns.empty()))
    return step.replace("SnowDDL replaces it");
  const bool alters_option = std::ranges::any_of(edits.options, [&](const std::string& key) {
    return key != "INITIALIZE" && (key != "DATA_RETENTION_TIME_IN_DAYS" || step.is.option(key) != nullptr);
  });
  if (step.gives_up_mode()) {
    step.warn_not_deployed(fmt("SnowDDL will not deploy the change of {} to refresh mode AUTO", step.is.quoted()),
                           "SnowDDL keeps its refresh mode",
                           "name the mode that it should have, or edit its `text` so that it is replaced");
  } else {
    step.withhold("SnowDDL runs nothing for it");
  }
  if (alters_option || edits.policies || (edits.rest && !edits.columns)) step.alter("SnowDDL alters it in place");
}

void plan_snowddl_object(const ToolStep& step) {
  using enum catalog::Kind;
  Edits& edits = step.planned.edits;
  const catalog::Kind kind = step.is.kind;
  edits.query |= (step.is.has_query() || kind == materialized_view) && step.has_other_text();
  if (!edits.any()) return;
  if (kind == dynamic_table) return plan_snowddl_dynamic_table(step);
  if (kind == table && needs_new_table(step)) return step.replace("SnowDDL replaces it, with --apply-replace-table");
  const bool is_replaced = kind == stream ? needs_new_stream(step)
                           : kind == view
                               ? edits.query || edits.kind || edits.columns || !edits.options.empty()
                               : kind != table && kind < policy && (edits.query || edits.kind || edits.columns);
  if (is_replaced || step.was.kind != kind) return step.replace("SnowDDL replaces it");
  kind == stream ? step.withhold("SnowDDL runs nothing for it") : step.alter("SnowDDL alters it in place");
}

// SnowDDL does not look for some kinds of object once the project defines none of them.
bool snowddl_drops(const Object& old_object, const Side& after) {
  using enum catalog::Kind;
  if (old_object.session.script->in_sandbox) return false;
  const catalog::Kind kind = old_object.kind;
  if (kind != dynamic_table && kind != hybrid_table && kind != policy) return true;
  return std::ranges::any_of(after.live(), [&](const Object* other) {
    return other->kind == kind && deployment_of(*other) == project::Deployment::snowddl;
  });
}

}  // namespace

const Tool snowddl_tool{
    .source = "https://github.com/littleK0i/SnowDDL",
    .plan = plan_snowddl_object,
    .drops = snowddl_drops,
    .assumption =
        "SnowDDL: assumes `apply` with --apply-unsafe and --apply-replace-table. Without them it only prints the "
        "statements that replace or drop a table or a stream.",
    .to_keep_offset =
        "consume the stream just before applying, or add a second stream and remove this one once it is empty",
    .to_keep_source = "consume the stream just before applying; SnowDDL replaces it once it is stale",
    .restores_grants = true};

}  // namespace dtplan::change
