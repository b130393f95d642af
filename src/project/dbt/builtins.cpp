#include "jinja/builtins.h"
#include "base/text.h"
#include "jinja/operators.h"
#include "project/dbt/context.h"

namespace dtplan::project::dbt {
namespace {

using jinja::Arguments;
using jinja::Value;

// Simplified versions of dbt's own macros. They need not give dbt's exact SQL, only call the same SQL functions, since
// those decide how a table refreshes.
constexpr std::string_view builtin_macros = R"jinja(
{% macro generate_database_name(custom=none, node=none) %}{{ target.database if custom is none else custom }}{% endmacro %}
{% macro generate_schema_name(custom, node) %}{{ target.schema }}{{ '_' ~ custom | trim if custom is not none }}{% endmacro %}
{% macro generate_schema_name_for_env(custom, node) %}
  {{ custom if custom is not none and target.name == 'prod' else target.schema }}
{% endmacro %}
{% macro generate_alias_name(custom=none, node=none) %}
  {% if custom is not none %}{{ custom }}
  {% else %}{{ node.name }}{{ '_v' ~ node.version | replace('.', '_') if node.version }}{% endif %}
{% endmacro %}
{% macro is_incremental() %}{{ return(false) }}{% endmacro %}
{% macro should_full_refresh() %}{{ return(false) }}{% endmacro %}
{% macro set_sql_header(config) %}{% endmacro %}
{% macro type_string() %}text{% endmacro %}
{% macro type_timestamp() %}timestamp{% endmacro %}
{% macro type_float() %}float{% endmacro %}
{% macro type_numeric() %}numeric(28,6){% endmacro %}
{% macro type_bigint() %}bigint{% endmacro %}
{% macro type_int() %}integer{% endmacro %}
{% macro type_boolean() %}boolean{% endmacro %}
{% macro current_timestamp() %}convert_timezone('UTC', current_timestamp()){% endmacro %}
{% macro current_timestamp_backcompat() %}current_timestamp::timestamp_ntz{% endmacro %}
{% macro current_timestamp_in_utc_backcompat() %}convert_timezone('UTC', current_timestamp)::timestamp{% endmacro %}
{% macro date(year, month, day) %}to_date('{{ '%d-%02d-%02d' % (year, month, day) }}'){% endmacro %}
{% macro date_trunc(datepart, date) %}date_trunc('{{ datepart }}', {{ date }}){% endmacro %}
{% macro dateadd(datepart, interval, from_date_or_timestamp) -%}
  dateadd({{ datepart }}, {{ interval }}, {{ from_date_or_timestamp }})
{%- endmacro %}
{% macro datediff(first_date, second_date, datepart) -%}
  datediff({{ datepart }}, {{ first_date }}, {{ second_date }})
{%- endmacro %}
{% macro last_day(date, datepart) %}last_day({{ date }}, '{{ datepart }}'){% endmacro %}
{% macro concat(fields) %}{{ fields | join(' || ') }}{% endmacro %}
{% macro hash(field) %}md5(cast({{ field }} as text)){% endmacro %}
{% macro length(expression) %}length({{ expression }}){% endmacro %}
{% macro position(substring_text, string_text) %}position({{ substring_text }} in {{ string_text }}){% endmacro %}
{% macro replace(field, old_chars, new_chars) %}replace({{ field }}, {{ old_chars }}, {{ new_chars }}){% endmacro %}
{% macro right(string_text, length_expression) %}right({{ string_text }}, {{ length_expression }}){% endmacro %}
{% macro split_part(string_text, delimiter_text, part_number) -%}
  split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }})
{%- endmacro %}
{% macro string_literal(value) %}'{{ value }}'{% endmacro %}
{% macro escape_single_quotes(expression) %}{{ expression | replace("'", "''") }}{% endmacro %}
{% macro cast(field, type) %}cast({{ field }} as {{ type }}){% endmacro %}
{% macro safe_cast(field, type) %}try_cast({{ field }} as {{ type }}){% endmacro %}
{% macro cast_bool_to_text(field) %}cast({{ field }} as text){% endmacro %}
{% macro any_value(expression) %}any_value({{ expression }}){% endmacro %}
{% macro bool_or(expression) %}boolor_agg({{ expression }}){% endmacro %}
{% macro listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  listagg({{ measure }}, {{ delimiter_text }}){{ ' within group (' ~ order_by_clause ~ ')' if order_by_clause }}
{%- endmacro %}
{% macro array_construct(inputs=[], data_type=none) %}array_construct({{ inputs | join(', ') }}){% endmacro %}
{% macro array_append(array, new_element) %}array_append({{ array }}, {{ new_element }}){% endmacro %}
{% macro array_concat(array_1, array_2) %}array_cat({{ array_1 }}, {{ array_2 }}){% endmacro %}
{% macro changes(relation, mode='default') %}{{ relation }} changes(information => {{ mode | upper }}){% endmacro %}
{% macro except() %}except{% endmacro %}
{% macro intersect() %}intersect{% endmacro %}
)jinja";

Value silent(const Arguments&) { return ""; }

Value parse_document(const Arguments& given) {
  const Value& text = given.required(0, "string");
  if (text.opaque()) return text;
  try {
    const SourceFile file("", text.text());
    return parse_yaml(MappedText(file)).value();
  } catch (const BrokenDocument&) {
    return given.get(1, "default");
  }
}

Value exceptions() {
  return jinja::Object{.attribute = [](std::string_view name) {
    if (name == "warn") return jinja::function(silent);
    return jinja::function([](const Arguments& given) -> Value {
      throw jinja::Error(fmt("a macro raises an error: {}", trim(given.get(0, "msg").text())));
    });
  }};
}

Value api() {
  jinja::Dict relation;
  relation.set("create", jinja::function([](const Arguments& given) {
                 const auto part = [&](std::size_t position, const char* name) {
                   const Value value = given.get(position, name);
                   return value.is_none() ? "" : value.text();
                 };
                 return Relation{part(0, "database"), part(1, "schema"), part(2, "identifier")}.value();
               }));
  jinja::Dict column;
  column.set("translate_type", jinja::function([](const Arguments& given) { return given.required(0, "type"); }));
  jinja::Dict all;
  all.set("Relation", std::move(relation));
  all.set("Column", std::move(column));
  return all;
}

}  // namespace

std::optional<Value> utility(std::string_view name) {
  if (name == "return")
    return jinja::function([](const Arguments& given) -> Value { throw jinja::Return{given.get(0, "data")}; });
  if (name == "log" || name == "print") return jinja::function(silent);
  if (name == "fromjson" || name == "fromyaml") return jinja::function(parse_document);
  if (name == "tojson")
    return jinja::function([](const Arguments& given) { return jinja::to_json(given.required(0, "value")); });
  if (name == "set" || name == "set_strict") {
    return jinja::function([](const Arguments& given) {
      return jinja::apply_filter("unique", given.required(0, "value"), {.positional = {true}});
    });
  }
  if (name == "zip_strict") return jinja::global_function("zip");
  if (name == "exceptions") return exceptions();
  if (name == "api") return api();
  if (std::string_view(" run_started_at invocation_id invocation_args_dict thread_id dbt_version flags modules graph "
                       "selected_resources local_md5 ")
          .contains(fmt(" {} ", name))) {
    return jinja::Opaque{std::string(name)};
  }
  return std::nullopt;
}

void add_builtin_macros(Project& project) {
  static const SourceFile file("<dbt>", std::string(builtin_macros));
  project.add_macros("dbt", jinja::parse_template(MappedText(file)));
}

}  // namespace dtplan::project::dbt
