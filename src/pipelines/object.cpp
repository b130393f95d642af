#include "pipelines/object.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"

namespace dtplan::pipelines {

std::string_view to_string(Kind kind) {
  constexpr std::array names = {
      "table",         "dynamic table", "external table", "hybrid table", "view",      "materialized view",
      "semantic view", "stream",        "task",           "task graph",   "procedure", "stage",
      "file format",   "pipe",          "integration",    "account",      "schema",    "database"};
  return names[static_cast<std::size_t>(kind)];
}

std::string_view to_string(Removal::How how) {
  return how == Removal::How::replaced ? "replaced" : how == Removal::How::dropped ? "dropped" : "swapped";
}

std::optional<Kind> kind_of(ast::ObjectKind kind) {
  static_assert(static_cast<int>(ast::ObjectKind::stream) == static_cast<int>(Kind::stream));
  if (kind <= ast::ObjectKind::stream) return static_cast<Kind>(kind);
  if (kind == ast::ObjectKind::schema) return Kind::schema;
  return kind == ast::ObjectKind::database ? std::optional(Kind::database) : std::nullopt;
}

Kind kind_of(ast::Define::Thing thing) {
  static_assert(static_cast<int>(Kind::task) + static_cast<int>(ast::Define::Thing::account) ==
                static_cast<int>(Kind::account));
  return static_cast<Kind>(static_cast<int>(Kind::task) + static_cast<int>(thing));
}

void Options::set(const ast::Option& option, const catalog::Session& session) {
  ast::Option& kept = all_[option.key] = option;
  if (!option.computed.empty()) kept.value = session.evaluate(option.computed);
}

const ast::Option* Options::find(std::string_view key) const {
  const auto found = all_.find(key);
  return found == all_.end() ? nullptr : &found->second;
}

bool Options::is_true(std::string_view key) const {
  const ast::Option* option = find(key);
  return option && equal_ignoring_case(option->value, "TRUE");
}

std::optional<long long> Options::number(std::string_view key) const {
  const ast::Option* option = find(key);
  return option ? number_in(*option) : std::nullopt;
}

std::optional<long long> number_in(const ast::Option& option) {
  long long number = 0;
  const char* end = option.value.data() + option.value.size();
  const auto [stop, error] = std::from_chars(option.value.data(), end, number);
  return stop == end && error == std::errc{} ? std::optional(number) : std::nullopt;
}

const Removal* Object::removed_after(const Site& earlier) const {
  const auto found =
      std::ranges::find_if(removals, [&](const Removal& removal) { return earlier.precedes(removal.site); });
  return found == removals.end() ? nullptr : &*found;
}

Name qualified(const catalog::Session& session, const ast::ObjectName& name, Kind kind) {
  if (kind == Kind::schema) return session.qualified(name, ast::ObjectKind::schema);
  const bool is_global = kind == Kind::database || kind == Kind::integration || kind == Kind::account;
  return session.qualified(name, is_global ? ast::ObjectKind::database : ast::ObjectKind::table);
}

Object describe(const ast::Create& create, Kind kind, const Site& site) {
  Object object{.kind = kind,
                .name = qualified(site.session, create.name, kind),
                .span = create.name.span,
                .site = site,
                .defined = true,
                .create = &create,
                .temporary = create.temporary() != nullptr,
                .has_key = !create.properties.keys.empty(),
                .clustered = create.properties.cluster_by,
                .stream = create.source ? &create : nullptr};
  for (const ast::Option& option : create.properties.options) {
    // The catalog has the rest of a dynamic table's options, and there may be 50,000 of those.
    if (kind != Kind::dynamic_table || option.key.ends_with("_IN_DAYS")) object.options.set(option, site.session);
  }
  return object;
}

Object describe(const ast::Define& define, const Site& site) {
  const Kind kind = kind_of(define.thing);
  Object object{.kind = kind,
                .name = qualified(site.session, define.name, kind),
                .span = define.name.span,
                .site = site,
                .defined = true,
                .define = &define,
                .body = define.body ? &*define.body : nullptr,
                .parameter_types = define.parameter_types};
  for (const ast::Option& option : define.options) object.options.set(option, site.session);
  return object;
}

}  // namespace dtplan::pipelines
