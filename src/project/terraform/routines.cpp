#include "base/name.h"
#include "base/text.h"
#include "project/sql_text.h"
#include "project/terraform/writer.h"

namespace dtplan::project::terraform {
namespace {

std::string parameters_of(const Resource& routine) {
  std::vector<std::string> parameters;
  for (const Resource& each : routine.blocks("arguments")) {
    const std::string fallback = text_of(each, "arg_default_value");
    parameters.push_back(fmt("{} {}{}", quote_identifier(text_of(each, "arg_name")), text_of(each, "arg_data_type"),
                             fallback.empty() ? "" : " DEFAULT " + fallback));
  }
  for (const std::string_view type : {"argument", "arg"}) {
    for (const Resource& each : routine.blocks(type))
      parameters.push_back(fmt("{} {}", quote_identifier(text_of(each, "name")), text_of(each, "type")));
  }
  return join(parameters, ", ");
}

}  // namespace

// Code in another language is not analysed, and may hold secrets, so it is left out.
void Writer::routine() {
  const std::string& type = resource_.type;
  const bool is_external = type.contains("external");
  const std::string kind = type.contains("procedure") ? "procedure" : "function";
  create(fmt("{}{}{}", flag("is_secure") ? "SECURE " : "", is_external ? "EXTERNAL " : "", upper(kind)));
  write(fmt("({}) RETURNS {}", parameters_of(resource_), text_of(resource_, "return_type")), resource_.span);
  if (!is_external) write(" LANGUAGE " + upper(type.substr(type.rfind('_') + 1)), resource_.span);
  const Argument behavior = resource_.argument(is_external ? "return_behavior" : "return_results_behavior");
  if (upper(behavior.value.text()) == "IMMUTABLE") write(" IMMUTABLE", behavior.span);
  if (const Argument rights = resource_.argument("execute_as"); is_set(rights))
    write(" EXECUTE AS " + bare_identifier(rights.value.text()), rights.span);
  if (is_external) option("api_integration", exact_name);
  const Argument code = type.ends_with("_sql") ? resource_.argument(kind + "_definition") : Argument();
  if (code.value.string()) {
    append_quoted_body(script_.sql, mapped(code), code.span);
  } else if (!type.ends_with("_sql")) {
    write(" AS ''", resource_.span);
  }
  finish();
}

void Writer::policy() {
  const Argument sql = resource_.argument("body");
  if (!sql.value.string()) return;  // the policy then counts as not defined in the project
  const bool masks = resource_.type.contains("masking");
  create(masks ? "MASKING POLICY" : "ROW ACCESS POLICY");
  write(fmt(" AS ({}) RETURNS {} -> ", parameters_of(resource_),
            masks ? text_of(resource_, "return_data_type") : "BOOLEAN"),
        resource_.span);
  script_.sql.append(mapped(sql));
  write("\n;\n", resource_.span);
}

// Keeps the SQL of a `snowflake_execute` only if it creates, alters or drops an object that is analysed. Other SQL may
// hold secrets, as CREATE USER does.
void Writer::execute() {
  const Argument sql = resource_.argument("execute");
  if (sql.value.opaque()) unknown(sql, "execute");
  if (!sql.value.string() || !find_definition(*sql.value.string(), Objects::any)) return;
  script_.sql = mapped(sql);
}

}  // namespace dtplan::project::terraform
