#include "project/templates/variables.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include "base/encoding.h"
#include "base/text.h"

namespace dtplan::project {
namespace {

constexpr std::array<std::string_view, 12> secret_parts = {"secret",  "password",   "passwd",  "passphrase",
                                                           "token",   "credential", "private", "apikey",
                                                           "api_key", "access_key", "webhook", "connection_string"};

// Environment variables get a stricter test: `SNOWFLAKE_PWD` is a secret. A project's own variables do not, since these
// short words are common in harmless names.
bool suggests_secret_in_environment(std::string_view name) {
  const std::string words = "_" + lower(name) + "_";
  return suggests_secret(name) || std::ranges::any_of(std::array{"key_", "_pass_", "_pwd_", "_pw_", "_pat_", "_auth_",
                                                                 "_jwt_", "_sas_", "_dsn_"},
                                                      [&](const char* word) { return words.contains(word); });
}

// Reads `true`, `3` and `[a, b]` as a boolean, a number and a list, as the tools' own --vars do.
jinja::Value typed(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  jinja::Value scalar = Node{.kind = Node::Kind::plain, .text = text}.value();
  if (scalar.number() && scalar.text() == text) return scalar;
  if ((!text.starts_with('[') && !text.starts_with('{')) || text.starts_with("{{")) return text;
  try {
    const SourceFile file("", text);
    return parse_yaml(MappedText(file)).value();
  } catch (const BrokenDocument&) {
    return text;
  }
}

jinja::Value without_secrets(const std::string& name, const jinja::Value& value) {
  if (suggests_secret(name) && !value.is_boolean()) return jinja::Opaque{name};
  if (!value.dict()) return value;
  jinja::Dict kept;
  for (const auto& [key, held] : value.dict()->entries()) kept.set(key, without_secrets(key.text(), held));
  return kept;
}

template <typename Map>
const Map::mapped_type* find_in_any_case(const Map& map, std::string_view name) {
  auto found = map.find(name);
  if (found == map.end()) {
    found = std::ranges::find_if(map, [&](const auto& entry) { return equal_ignoring_case(entry.first, name); });
  }
  return found == map.end() ? nullptr : &found->second;
}

}  // namespace

bool suggests_secret(std::string_view name) {
  const std::string lowered = lower(name);
  return std::ranges::any_of(secret_parts, [&](std::string_view part) { return lowered.contains(part); });
}

Variables::Variables(const Workspace& workspace) {
  for (const auto* source : {&workspace.settings.variables, &workspace.request.variables}) {
    for (const auto& [name, text] : *source) given_[name] = {text, typed(text)};
  }
}

void Variables::set(const std::string& name, const jinja::Value& value) { own_[name] = without_secrets(name, value); }

void Variables::set_all(const Node& map) {
  for (const Node& entry : map.children) set(entry.key, entry.value());
}

std::optional<jinja::Value> Variables::given(std::string_view name) const {
  const auto found = given_.find(name);
  return found == given_.end() ? std::nullopt : std::optional(found->second.value);
}

std::optional<jinja::Value> Variables::find(std::string_view name) const {
  if (auto value = given(name)) return value;
  const auto found = own_.find(name);
  return found == own_.end() ? std::nullopt : std::optional(found->second);
}

std::optional<std::string> Variables::text(std::string_view name) const {
  if (const auto* value = find_in_any_case(given_, name)) return value->text;
  if (const auto* value = find_in_any_case(own_, name)) return value->text();
  return std::nullopt;
}

jinja::Value Variables::environment(const std::string& name, const jinja::Value* fallback) const {
  if (const auto found = given_.find(name); found != given_.end()) return found->second.text;
  if (suggests_secret_in_environment(name)) return jinja::Opaque{name};
  if (const char* value = std::getenv(name.c_str())) return decode_text(value);
  return fallback ? *fallback : jinja::Opaque{name};
}

jinja::Value Variables::env_var_function() const {
  return jinja::function([this](const jinja::Arguments& arguments) {
    return environment(arguments.required(0, "name").text(), arguments.find(1, "default"));
  });
}

}  // namespace dtplan::project
