#include <algorithm>

#include "base/limits.h"
#include "base/parallel.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/builtins.h"
#include "knowledge/options.h"
#include "project/dbt/columns.h"
#include "project/dbt/model_config.h"
#include "project/dbt/stages.h"
#include "project/sql_text.h"

namespace dtplan::project::dbt {
namespace {

// The ephemeral models that `model` reads, however indirectly, each after those that it reads itself.
std::vector<const Model*> ephemerals_of(const Project& project, const Model& model, Script& script) {
  std::vector<const Model*> ordered;
  std::unordered_map<const Model*, bool> finished;
  std::vector<std::pair<const Model*, std::size_t>> path = {{&model, 0}};
  std::size_t bytes = 0;
  while (!path.empty() && !script.unrendered) {
    auto& [current, next] = path.back();
    if (next == current->ephemerals.size()) {
      finished[current] = true;
      if (current != &model) ordered.push_back(current);
      path.pop_back();
      continue;
    }
    const Model& read = project.models[current->ephemerals[next++]];
    const auto [state, is_new] = finished.try_emplace(&read, false);
    if (is_new) path.emplace_back(&read, 0);
    if (is_new) bytes += read.body.text().size();
    if (!script.guess) script.guess = read.guess;
    script.unrendered = read.unrendered;
    if (!is_new && !state->second) {
      script.unrendered =
          Label{first_line(*read.file), fmt("the ephemeral model `{}` reads itself, in a loop", read.name)};
    } else if (bytes > limits::statement_bytes) {
      script.unrendered =
          Label{first_line(*model.file), fmt("with its ephemeral models it is over the limit of {} MB for a statement",
                                             limits::statement_bytes >> 20U)};
    }
  }
  return ordered;
}

MappedText with_ephemerals(const Model& model, const std::vector<const Model*>& ephemerals, Span origin) {
  const std::string_view text = model.body.text();
  std::size_t start = skip_blanks(text, 0);
  const auto accept = [&](std::string_view word) {
    if (!equal_ignoring_case(word_at(text, start), word)) return false;
    start = skip_blanks(text, start + word.size());
    return true;
  };
  const bool has_with = accept("with");
  MappedText query;
  query.append_generated(has_with && accept("recursive") ? "WITH RECURSIVE " : "WITH ", origin);
  for (const Model* ephemeral : ephemerals) {
    query.append_generated(Relation{.identifier = "__dbt__cte__" + ephemeral->relation.identifier}.sql() + " AS (\n",
                           origin);
    query.append(ephemeral->body);
    query.append_generated(ephemeral != ephemerals.back() || has_with ? "\n),\n" : "\n)\n", origin);
  }
  query.append(model.body, start, text.size());
  return query;
}

bool behaviour_flag(const Project& project, std::string_view name) {
  return !project.packages.empty() && project.packages.front().settings["flags"][name].is_true();
}

class Header {
 public:
  Header(const Project& project, const Model& model, MappedText& sql)
      : project_(project), model_(model), sql_(sql), start_(first_line(*model.file)) {}

  void dynamic_table() {
    const bool iceberg = lower(model_.text("table_format")) == "iceberg";
    const bool transient_by_default = behaviour_flag(project_, "snowflake_default_transient_dynamic_tables");
    create(iceberg                                          ? "DYNAMIC ICEBERG TABLE"
           : model_.flag("transient", transient_by_default) ? "TRANSIENT DYNAMIC TABLE"
                                                            : "DYNAMIC TABLE");
    option("target_lag", quote_string);
    if (!option("scheduler", bare_identifier) && !model_.setting("target_lag")) {
      append_option(sql_, "SCHEDULER", "DISABLE", place("materialized"));
    }
    if (!option("refresh_warehouse", bare_identifier) && !option("snowflake_warehouse", bare_identifier)) {
      append_option(sql_, "WAREHOUSE", bare_identifier(project_.target_value("warehouse")), place("materialized"));
    }
    option("snowflake_initialization_warehouse", bare_identifier);
    option("refresh_mode", bare_identifier);
    option("initialize", bare_identifier);
    if (iceberg) {
      option("external_volume", quote_string);
      append_option(sql_, "CATALOG", "'SNOWFLAKE'", place("table_format"));
    }
    clause("cluster_by", " CLUSTER BY ({})");
    if (model_.flag("copy_grants")) sql_.append_generated(" COPY GRANTS", place("copy_grants"));
    clause("row_access_policy", " WITH ROW ACCESS POLICY {}");
    clause("immutable_where", " IMMUTABLE WHERE ({})");
  }

  void create(std::string_view kind) {
    sql_.append_generated(fmt("CREATE {} {}", kind, model_.relation.sql()), start_);
  }

 private:
  Span place(std::string_view key) const {
    const Setting* setting = model_.setting(key);
    return setting && setting->span ? setting->span : start_;
  }

  bool option(std::string_view key, std::string (*written)(std::string_view)) {
    if (model_.text(key).empty()) return false;
    const std::string& name = std::ranges::find(knowledge::dbt_settings(), key, &knowledge::DbtSetting::key)->option;
    append_option(sql_, name, written(model_.text(key)), place(key));
    return true;
  }

  // Adds a setting whose value is already SQL, such as `cluster_by`, without quoting it.
  void clause(std::string_view key, std::format_string<const std::string&> pattern) {
    const Setting* setting = model_.setting(key);
    if (!setting || !setting->value.truth()) return;
    const jinja::Value& value = setting->value;
    const std::string text = (value.list() ? jinja::apply_filter("join", value, {.positional = {", "}}) : value).text();
    sql_.append_generated(fmt(pattern, text), place(key));
  }

  const Project& project_;
  const Model& model_;
  MappedText& sql_;
  Span start_;
};

// The model's query, with its ephemeral models as CTEs. Null if any could not be rendered; `script` then says why.
std::optional<MappedText> query_of(const Project& project, const Model& model, Script& script) {
  script.guess = model.guess;
  if (!script.unrendered) script.unrendered = model.unrendered;
  const auto ephemerals = ephemerals_of(project, model, script);
  if (script.unrendered) return std::nullopt;
  return ephemerals.empty() ? model.body : with_ephemerals(model, ephemerals, first_line(*model.file));
}

MappedText between(std::string_view before, const MappedText& query, std::string_view after, Span origin) {
  MappedText sql;
  sql.append_generated(fmt("{}(\n", before), origin);
  sql.append(query);
  sql.append_generated(fmt("\n){}", after), origin);
  return sql;
}

bool has_custom_refresh(const Model& model) {
  return model.materialized() == "dynamic_table" && upper(model.text("refresh_mode")) == "CUSTOM_INCREMENTAL" &&
         model.setting("incremental_strategy") != nullptr;
}

// The REFRESH USING clause: an INSERT or a MERGE, by the model's strategy. dbt finds the columns by running the query,
// which we cannot do, so placeholders stand for them.
MappedText custom_refresh(const Model& model, const MappedText& query, Span origin) {
  const std::string head = fmt(" ({} {}) REFRESH USING (", opaque_placeholder("columns"), opaque_placeholder("types"));
  const Setting* key = model.setting("unique_key");
  if (!key || lower(model.text("incremental_strategy")) == "append")
    return between(head + "INSERT INTO SELF SELECT * FROM ", query, ");\n", origin);
  std::vector<std::string> matches;
  for (const jinja::Value& column : key->value.list() ? key->value.list()->items : jinja::Values{key->value})
    matches.push_back(fmt("DBT_INTERNAL_DEST.{0} = DBT_INTERNAL_SOURCE.{0}", column.text()));
  return between(head + "MERGE INTO SELF AS DBT_INTERNAL_DEST USING ", query,
                 fmt(" AS DBT_INTERNAL_SOURCE ON {} WHEN MATCHED THEN UPDATE ALL BY NAME WHEN NOT MATCHED THEN INSERT "
                     "ALL BY NAME);\n",
                     join(matches, " AND ")),
                 origin);
}

// Writes the CREATE TABLE for a table, an incremental model, a seed or a snapshot. A snapshot's columns stay unknown:
// dbt adds its own, and keeps every column that the query has ever returned.
void add_table(const Project& project, const Model& model, Script& script) {
  const Span start = first_line(*model.file);
  Header(project, model, script.sql).create("TABLE");
  const auto ended = [&](MappedText sql) {
    sql.append_generated(";\n", whole_file(*model.file));
    return sql;
  };
  const MappedText bare = ended(script.sql);
  const bool has_query = model.is_built_by_query() && model.code.has_value();
  const auto columns = model.resource_type == "seed" ? seed_columns(project, model)
                       : has_query                   ? contract_columns(model)
                                                     : std::vector<ColumnText>();
  append_columns(script.sql, columns);
  script.may_have_more_columns = may_gain_columns(model);
  Script trial;
  const auto query = has_query ? query_of(project, model, trial) : std::nullopt;
  if (!query || trial.guess) {
    script.sql = ended(script.sql);
    if (!columns.empty()) script.fallback = bare;
    return;
  }
  script.fallback = ended(script.sql);
  if (columns.empty()) return append_body(script.sql, *query, start);
  // A contract matches columns by name, and sets their order.
  const std::vector names(std::from_range, columns | std::views::transform(&ColumnText::name));
  append_body(script.sql, between(fmt("SELECT {} FROM ", join(names, ", ")), *query, "", start), start);
}

ModelConfig config_of(const Project& project, const Model& model) {
  const auto choice = [&](std::string_view key) {
    return model.setting(key) ? Label{model.setting(key)->span, lower(model.text(key))} : Label();
  };
  ModelConfig config{.name = model.name,
                     .materialized = model.materialized(),
                     .full_refresh = model.flag("full_refresh", project.workspace.settings.project.full_refresh),
                     .create_or_alter = behaviour_flag(project, "snowflake_dynamic_table_create_or_alter"),
                     .cluster_by = model.text("cluster_by"),
                     .table_tag = model.text("table_tag"),
                     .on_configuration_change = choice("on_configuration_change"),
                     .on_schema_change = choice("on_schema_change")};
  if (model.setting("transient")) config.transient = model.flag("transient");
  // dbt does not check the contract of a dynamic table.
  if ((model.is_built_by_query() || config.materialized == "view") && !model.later_runs_differ)
    config.contract = contract_columns(model);
  return config;
}

ModelNames names_of(const Project& project) {
  ModelNames names;
  for (const Model& model : project.models) {
    ModelNames::Model& named = names.models.emplace_back(model.name, model.materialized(), model.file);
    named.is_default = model.latest && model.flag("enabled", true);
    named.relation = model.relation.sql();
    if (named.materialized != "ephemeral") continue;
    named.relation = Relation{.identifier = "__dbt__cte__" + model.relation.identifier}.sql();
    named.query = model.body.text();
    named.ephemerals = model.ephemerals;
  }
  for (const auto& [key, relation] : project.sources) names.sources.emplace(key, relation.sql());
  return names;
}

std::optional<Script> statement(const Project& project, const Model& model, std::shared_ptr<const ModelNames> names) {
  const std::string kind = model.materialized();
  if (kind == "ephemeral" || !model.flag("enabled", true)) return std::nullopt;
  ModelConfig config = config_of(project, model);
  config.names = std::move(names);
  Script script{.file = model.file,
                .deployment = Deployment::dbt,
                .model = std::make_shared<const ModelConfig>(std::move(config))};
  script.replaced_on_every_run =
      kind == "table" || kind == "view" || (kind == "incremental" && script.model->full_refresh);
  const Span start = first_line(*model.file);
  Header header(project, model, script.sql);
  if (kind == "view") {
    header.create(model.flag("secure") ? "SECURE VIEW" : "VIEW");
  } else if (kind.contains("dynamic") || has_placeholder(kind)) {
    header.dynamic_table();
    if (kind != "dynamic_table")
      script.unrendered = Label{start, fmt("what the materialization `{}` creates is not known", kind)};
  } else {
    add_table(project, model, script);
    return script;
  }
  const auto query = query_of(project, model, script);
  if (!query) {
    script.sql.append_generated(";\n", whole_file(*model.file));
  } else if (has_custom_refresh(model)) {
    script.sql.append(custom_refresh(model, *query, start));
  } else {
    append_body(script.sql, *query, start);
  }
  return script;
}

}  // namespace

std::vector<Script> statements(const Project& project) {
  std::vector<std::optional<Script>> made(project.models.size());
  const auto names = std::make_shared<const ModelNames>(names_of(project));
  parallel_for(made.size(), project.workspace.request.jobs,
               [&](std::size_t i) { made[i] = statement(project, project.models[i], names); });
  std::vector<Script> scripts;
  for (auto& script : made) {
    if (script) scripts.push_back(std::move(*script));
  }
  return scripts;
}

}  // namespace dtplan::project::dbt
