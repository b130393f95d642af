#include <algorithm>

#include "base/text.h"
#include "change/syntax/tokens.h"
#include "change/tools/tool.h"
#include "project/sql_text.h"

// Follows pkg/resources of snowflakedb/terraform-provider-snowflake: what is ForceNew, and each Update function.
namespace dtplan::change {
namespace {

// DiffSuppressStatement does not parse SQL: it ignores letter case and extra whitespace, even in strings and comments.
std::string as_provider_compares(const Object& object) {
  std::string text;
  for (const char c : project::appended_body(object.session.script->sql.text())) {
    if (!is_space(c) || !text.ends_with(' ')) text += is_space(c) ? ' ' : lower(c);
  }
  return text;
}

// Whether it comes from a `snowflake_execute` resource, where the user writes the SQL statement.
bool is_executed_sql(const Object& object) {
  return equal_ignoring_case(object.statement.text().substr(0, 6), "create");
}

std::string stream_arguments(const Object& stream) {
  constexpr std::string_view ignored = " COPY GRANTS";
  std::string words = meaning_of(stream.written->head_text);
  if (const auto at = words.find(ignored); at != std::string::npos) words.erase(at, ignored.size());
  return words;
}

bool has_other_column_policies(const ToolStep& step) {
  const auto of_columns = [](const Object& view) {
    std::set<std::pair<std::string, Name>> policies;
    for (const catalog::Policy& policy : view.policies) {
      if (!policy.column.empty()) policies.emplace(policy.column, policy.name);
    }
    return policies;
  };
  return of_columns(step.was) != of_columns(step.is);
}

// Whether an edit other than to the query forces a new resource.
bool forces_new_resource(const ToolStep& step) {
  using enum catalog::Kind;
  const Edits& edits = step.planned.edits;
  if (step.was.kind != step.is.kind) return true;
  switch (step.is.kind) {
    case dynamic_table: return edits.mode || step.has_edit_to("INITIALIZE");
    case view:
      return (edits.columns && !step.is.columns.empty()) || has_other_column_policies(step) ||
             step.has_other("TEMPORARY") || step.has_other("RECURSIVE");
    case materialized_view:
    case policy: return false;
    case stream: return edits.any() && stream_arguments(step.was) != stream_arguments(step.is);
    case external_table: return edits.columns;
    case function: return edits.query;
    default: return edits.kind;
  }
}

void plan_terraform_resource(const ToolStep& step) {
  Edits& edits = step.planned.edits;
  const project::Script& old_script = *step.was.session.script;
  const project::Script& script = *step.is.session.script;
  const bool has_same_text = old_script.sql.text() == script.sql.text();
  if (is_executed_sql(step.is)) {
    if (has_same_text || same_but_for_line_ends(old_script.sql.text(), script.sql.text())) return;
    edits.rest = true;
    return step.replace("Terraform runs its `revert`, and then its new `execute`");
  }
  const bool has_statement = step.is.has_query() || step.is.kind == catalog::Kind::materialized_view;
  const bool is_known = !old_script.unrendered && !script.unrendered;
  const bool has_new_query =
      has_statement &&
      (is_known ? !has_same_text && as_provider_compares(step.was) != as_provider_compares(step.is) : edits.query);
  edits.query |= has_new_query;
  if (has_new_query || forces_new_resource(step)) return step.replace("Terraform destroys and recreates it");
  if (has_statement && edits.query && step.has_other_text()) {
    step.warn_not_deployed(
        fmt("Terraform will not deploy the new query of {}: it differs only in letter case or in whitespace",
            step.is.quoted()),
        "Terraform sees no change in its query",
        "change a comment in the query as well, or run `terraform apply -replace` for the resource");
  } else if (step.was.name != step.is.name) {
    step.alter("Terraform renames it");
  } else if (edits.any()) {
    step.alter("Terraform alters it in place");
  }
}

// Keyed by the resource block's header and the schema. Null where several instances have the same key.
std::map<std::string, const Object*> renamable_resources(const Side& side) {
  std::map<std::string, const Object*> resources;
  for (const Object* object : side.live()) {
    const bool can_be_renamed = object->kind == catalog::Kind::table || object->kind == catalog::Kind::view ||
                                object->kind == catalog::Kind::materialized_view;
    if (deployment_of(*object) != project::Deployment::terraform || !can_be_renamed || is_executed_sql(*object))
      continue;
    const std::string address = fmt("{}\n{}\n{}\n{}", side.project_of(*object), object->span.text(),
                                    object->name.database, object->name.schema);
    const auto [entry, is_new] = resources.try_emplace(address, object);
    if (!is_new) entry->second = nullptr;
  }
  return resources;
}

}  // namespace

std::map<const Object*, const Object*> terraform_renames(const Side& before, const Side& after) {
  std::map<const Object*, const Object*> renames;
  const auto old_resources = renamable_resources(before);
  for (const auto& [address, is] : renamable_resources(after)) {
    const auto old = old_resources.find(address);
    const Object* was = old == old_resources.end() ? nullptr : old->second;
    if (was && is && !after.named(was->name, *was, before) && !before.named(is->name, *is, after)) renames[is] = was;
  }
  return renames;
}

const Tool terraform_tool{
    .source = "https://github.com/snowflakedb/terraform-provider-snowflake",
    .plan = plan_terraform_resource,
    .drops = [](const Object&, const Side&) { return true; },
    .assumption =
        "Terraform: assumes that its state matches the base. `lifecycle`, `moved` and `removed` blocks are not read.",
    .to_keep_grants = "grant the privileges on future objects of the schema, or set `copy_grants` for a view",
    .to_keep_offset =
        "consume the stream just before applying, or add a second stream and remove this one once it is empty",
    .to_keep_source = "consume the stream just before applying, and tie it to its source with `replace_triggered_by`"};

}  // namespace dtplan::change
