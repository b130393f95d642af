#include <algorithm>

#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"
#include "project/files/git.h"
#include "project/files/paths.h"
#include "project/terraform/module.h"

namespace dtplan::project::terraform {
namespace {

using jinja::Value;
using jinja::Values;
using Given = const Values&;

const Value& at(Given given, std::size_t position) {
  if (position >= given.size()) throw jinja::Error("a function lacks an argument");
  return given[position];
}

Value filter(std::string_view name, const Value& input, Values arguments = {}) {
  return jinja::apply_filter(name, input, {.positional = std::move(arguments)});
}

Value method(std::string_view name, const Value& text, Values arguments) {
  return *jinja::call_method(text.string() ? text : Value(interpolated(text)), name,
                             {.positional = std::move(arguments)});
}

void flatten_into(Values& items, const Value& value) {
  jinja::spend_bytes(sizeof(Value));
  if (!value.list()) return items.push_back(value);
  for (const Value& item : value.list()->items) flatten_into(items, item);
}

Value merge(Given given) {
  jinja::Dict merged;
  for (const Value& map : given) {
    if (map.opaque()) return map;
    for (const auto& [key, value] : entries_of(map)) merged.set(key, value);
  }
  return merged;
}

Value concat(Given given) {
  Values items;
  for (const Value& list : given) items.append_range(jinja::iterate(list));
  jinja::check_size(items.size() * sizeof(Value));
  return items;
}

Value join_lists(Given given) {
  return filter("join", given.size() > 2 ? concat({given.begin() + 1, given.end()}) : at(given, 1), {at(given, 0)});
}

Value format(Given given) {
  const Value pattern = method("replace", method("replace", at(given, 0), {"%v", "%s"}), {"%q", "\"%s\""});
  return jinja::percent_format(pattern.text(), Value::tuple({given.begin() + 1, given.end()}));
}

Value replace(Given given) {
  const std::string pattern = at(given, 1).text();
  const bool is_regex = pattern.size() > 2 && pattern.starts_with('/') && pattern.ends_with('/');
  if (is_regex) throw jinja::Error("`replace` with a regular expression is not supported");
  return method("replace", given[0], {given[1], at(given, 2)});
}

template <std::size_t which>
Value part_of_entries(Given given) {
  Values items;
  for (const auto& entry : entries_of(at(given, 0))) items.push_back(std::get<which>(entry));
  return items;
}

Value decode(Given given) {
  try {
    const Value& text = at(given, 0);
    const SourceFile plain("", text.mapped() ? "" : text.text());
    return parse_yaml(text.mapped() ? *text.mapped() : MappedText(plain)).value();
  } catch (const BrokenDocument& error) {
    throw jinja::Error(fmt("the text to decode is broken: {}", error.what()));
  }
}

Value coalesce(Given given) {
  const auto found =
      std::ranges::find_if(given, [](const Value& value) { return !value.is_none() && value.string() != ""; });
  return found == given.end() ? Value() : *found;
}

Value same(Given given) { return at(given, 0); }

const std::map<std::string_view, Value (*)(Given)>& pure_functions() {
  static const std::map<std::string_view, Value (*)(Given)> functions = {
      {"upper", [](Given given) { return filter("upper", at(given, 0)); }},
      {"lower", [](Given given) { return filter("lower", at(given, 0)); }},
      {"title", [](Given given) { return filter("title", at(given, 0)); }},
      {"trimspace", [](Given given) { return filter("trim", at(given, 0)); }},
      {"chomp", [](Given given) { return method("rstrip", at(given, 0), {"\r\n"}); }},
      {"trim", [](Given given) { return method("strip", at(given, 0), {at(given, 1)}); }},
      {"trimprefix", [](Given given) { return method("removeprefix", at(given, 0), {at(given, 1)}); }},
      {"trimsuffix", [](Given given) { return method("removesuffix", at(given, 0), {at(given, 1)}); }},
      {"startswith", [](Given given) { return method("startswith", at(given, 0), {at(given, 1)}); }},
      {"endswith", [](Given given) { return method("endswith", at(given, 0), {at(given, 1)}); }},
      {"split", [](Given given) { return method("split", at(given, 1), {given[0]}); }},
      {"join", join_lists},
      {"indent", [](Given given) { return at(given, 1); }},  // indentation does not matter in SQL
      {"basename", [](Given given) -> Value { return name_of(at(given, 0).text()); }},
      {"replace", replace},
      {"format", format},
      {"tostring", [](Given given) -> Value { return interpolated(at(given, 0)); }},
      {"tonumber", [](Given given) { return filter("as_number", at(given, 0)); }},
      {"tobool", [](Given given) { return filter("as_bool", at(given, 0)); }},
      {"tolist", [](Given given) { return filter("list", at(given, 0)); }},
      {"toset", [](Given given) { return Value::tuple(jinja::iterate(filter("unique", at(given, 0), {true}))); }},
      {"distinct", [](Given given) { return filter("unique", at(given, 0), {true}); }},
      {"compact", [](Given given) { return filter("select", at(given, 0)); }},
      {"sort", [](Given given) { return filter("sort", at(given, 0), {false, true}); }},
      {"length", [](Given given) { return filter("length", at(given, 0)); }},
      {"contains", [](Given given) { return jinja::apply_operator("in", at(given, 1), given[0]); }},
      {"element",
       [](Given given) {
         return jinja::item(given[0], jinja::apply_operator("%", at(given, 1), filter("length", given[0])));
       }},
      {"one", [](Given given) { return filter("default", filter("first", at(given, 0)), {Value()}); }},
      {"lookup",
       [](Given given) {
         const Value found = jinja::item(at(given, 0), at(given, 1));
         return found.undefined() ? at(given, 2) : found;
       }},
      {"range", [](Given given) { return jinja::global_function("range")->object()->call({.positional = given}); }},
      {"max", [](Given given) { return filter("max", given); }},
      {"min", [](Given given) { return filter("min", given); }},
      {"flatten",
       [](Given given) -> Value {
         Values items;
         flatten_into(items, at(given, 0));
         return items;
       }},
      {"keys", part_of_entries<0>},
      {"values", part_of_entries<1>},
      {"merge", merge},
      {"concat", concat},
      {"coalesce", coalesce},
      {"yamldecode", decode},
      {"jsondecode", decode},
      {"jsonencode", [](Given given) -> Value { return jinja::to_json(at(given, 0)); }},
      {"tomap", same},
      {"abspath", same},
      {"nonsensitive", same},
  };
  return functions;
}

const SourceFile& project_file(const Configuration& configuration, const std::string& name) {
  Workspace& workspace = configuration.workspace;
  const FileTree& tree = workspace.tree();
  const std::string path = resolve(configuration.root, name);
  const std::string boundary = git_root(tree, configuration.root).value_or(configuration.root);
  File* found = workspace.find(path);
  const bool allowed =
      found || (workspace.is_file(path) && is_within(tree.without_links(path), tree.without_links(boundary)));
  const SourceFile* file = allowed && workspace.may_include(path) ? workspace.load_definitions(path) : nullptr;
  if (!file) throw jinja::Error(fmt("the file `{}` is not in the project", workspace.shown(path)));
  if (found) found->claimed = true;
  workspace.note_scripted(*file);
  return *file;
}

Value template_file(Given given, Module& module) {
  Scope scope{.module = &module};
  for (const auto& [name, value] : entries_of(at(given, 1))) scope.names[name.text()] = value;
  try {
    return evaluate(parse_hcl_template(project_file(module.configuration, given[0].text())), scope);
  } catch (const BrokenDocument& error) {
    report_broken(module.configuration.workspace, "as a Terraform template", error, Secrets::none);
    throw jinja::Error("its template is broken");
  }
}

Value file_set(Given given, const Configuration& configuration) {
  const std::string folder = resolve(configuration.root, at(given, 0).text());
  Values names;
  for (const File& file : configuration.workspace.files_under(folder)) {
    if (glob_matches(at(given, 1).text(), below(file.path, folder))) names.emplace_back(below(file.path, folder));
  }
  return Value::tuple(std::move(names));
}

}  // namespace

Value call_function(const std::string& name, const Values& arguments, Module& module) {
  const auto unknown = [&] { return jinja::opaque_call(name, {.positional = arguments}); };
  if (arguments.empty() || name == "sensitive") return jinja::Opaque{name};
  const bool reads_files = name == "file" || name == "templatefile" || name == "fileset";
  if (arguments[0].opaque() && name != "upper" && name != "lower" && name != "coalesce") return unknown();
  if (reads_files && arguments[0].is_uncertain()) return unknown();
  if (name == "file") return MappedText(project_file(module.configuration, arguments[0].text()));
  if (name == "templatefile") return template_file(arguments, module);
  if (name == "fileset") return file_set(arguments, module.configuration);
  const auto found = pure_functions().find(name);
  return found == pure_functions().end() ? unknown() : found->second(arguments);
}

}  // namespace dtplan::project::terraform
