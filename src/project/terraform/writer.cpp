#include "project/terraform/writer.h"

#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "project/sql_text.h"

namespace dtplan::project::terraform {

std::string exact_name(std::string_view text) {
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const std::size_t placeholder = placeholder_length(text.substr(i));
    if (text[i] == '"') {
      quoted = !quoted;
    } else if (!quoted && (text[i] == '.' || text[i] == '|')) {
      parts.emplace_back();
    } else {
      parts.back() += text.substr(i, std::max<std::size_t>(placeholder, 1));
      i += std::max<std::size_t>(placeholder, 1) - 1;
    }
  }
  for (std::string& part : parts) part = quote_identifier(part);
  return join(parts, ".");
}

bool is_set(const Argument& argument) { return !argument.value.is_missing() && !argument.value.text().empty(); }

bool is_true(const Argument& argument) { return lower(argument.value.text()) == "true"; }

std::string text_of(const Resource& block, std::string_view key) {
  const Argument argument = block.argument(key);
  return is_set(argument) ? argument.value.text() : "";
}

std::string names_of(const Resource& block, std::string_view key) {
  const jinja::Value list = block.argument(key).value;
  if (!list.list()) return list.opaque() ? list.text() : "";
  std::vector<std::string> names;
  for (const jinja::Value& name : list.list()->items) names.push_back(exact_name(name.text()));
  return join(names, ", ");
}

MappedText Writer::mapped(const Argument& argument) {
  if (argument.value.mapped()) return *argument.value.mapped();
  MappedText text;
  text.append_generated(argument.value.text(), argument.span);
  return text;
}

std::string Writer::create(std::string_view kind) {
  const auto part = [&](std::string_view key) {
    const Argument argument = resource_.argument(key);
    std::string text = is_set(argument) ? argument.value.text() : "";
    std::erase(text, '"');
    return text;
  };
  script_.database = part("database");
  script_.schema = part("schema");
  const bool is_schema = kind.ends_with("SCHEMA");
  std::string own = part("name");
  if (own.empty()) own = opaque_placeholder(resource_.span.text());
  const std::string name = is_schema ? Name{.schema = script_.database, .object = own}.text()
                                     : Name{script_.database, script_.schema, own}.text();
  write(fmt("CREATE {} {}", kind, name), resource_.span);
  return name;
}

void Writer::option(std::string_view key, Spelling written) {
  const Argument argument = resource_.argument(key);
  if (!is_set(argument) || argument.value.list()) return;
  // The provider writes an unset boolean as "default", and an unset number as -1. Names and texts have a spelling.
  if (!written && (argument.value.text() == "default" || argument.value.text() == "-1")) return;
  append_option(script_.sql, upper(key), written ? written(argument.value.text()) : argument.value.text(),
                argument.span);
}

void Writer::parameter(std::string_view key, Spelling written) {
  if (!resource_.from_json || !resource_.argument(key).value.opaque()) option(key, written);
}

void Writer::unknown(const Argument& argument, std::string_view key) {
  const std::string cause = !argument.problem.empty() ? argument.problem
                            : argument.value.opaque()
                                ? fmt("it depends on `{}`, which has no value here", argument.value.label())
                                : "it is not set";
  script_.unrendered =
      Label{argument.span ? argument.span : resource_.span, fmt("its `{}` is not known: {}", key, cause)};
}

void Writer::body(std::string_view key) {
  const Argument sql = resource_.argument(key);
  const std::string_view text = trim(sql.value.string().value_or(""));
  if (placeholder_length(text) < text.size()) return append_body(script_.sql, mapped(sql), resource_.span);
  unknown(sql, key);
  finish();
}

}  // namespace dtplan::project::terraform
