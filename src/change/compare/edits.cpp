#include "change/compare/edits.h"

#include <algorithm>

#include "base/duration.h"
#include "change/compare/predicate.h"
#include "change/syntax/tokens.h"

namespace dtplan::change {
namespace {

using Options = std::map<std::string, std::string>;

std::string normal_value(const std::string& key, const std::string& value) {
  if (const auto lag = key == "TARGET_LAG" ? parse_duration(value) : std::nullopt) return format_duration(lag->seconds);
  if (key != "COMMENT" && key != "BASE_LOCATION") return meaning_of(value);
  std::string text = value;
  std::erase(text, '\r');
  return text;
}

void add_option(Options& options, const ast::Option& option) {
  const std::string key = option.key == "LAG" ? "TARGET_LAG" : option.key;
  const std::string value = normal_value(key, option.value);
  const bool is_default = (key == "REFRESH_MODE" && value == "AUTO") || (key == "INITIALIZE" && value == "ON_CREATE") ||
                          (key == "SCHEDULER" && value == "ENABLE");
  if (!is_default) options[key] = value;
}

Options current_options(const Object& object) {
  Options options;
  for (const auto& [key, option] : object.options) add_option(options, option);
  return options;
}

Options written_options(const Object& object) {
  Options options;
  for (const ast::Option& option : object.written->properties.options) add_option(options, option);
  return options;
}

// The words between the object's name and its query, without the `key = value` options. Those are compared separately,
// since their order does not matter.
std::vector<std::string> other_head_words(const ast::Create& create) {
  const std::vector<std::string> words = normal_words(create.head_text);
  const auto at = [&](std::size_t i) { return i < words.size() ? std::string_view(words[i]) : ""; };
  std::size_t i = 0;
  const auto skip_name = [&] {
    while (at(++i) == ".") i += at(i + 1) == "." ? 0 : 1;
  };
  while (
      i < words.size() &&
      !std::string_view(" TABLE VIEW FUNCTION POLICY STREAM WAREHOUSE SCHEMA DATABASE ").contains(' ' + words[i] + ' '))
    ++i;
  i += at(i + 1) == "IF" ? 4 : 1;
  skip_name();

  std::vector<std::string> kept;
  for (int depth = 0; i < words.size();) {
    if (depth == 0 && at(i + 1) == "=" && at(i + 2) != "(" && !create.routine) {
      i += 2;
      skip_name();
      continue;
    }
    depth += at(i) == "(" ? 1 : at(i) == ")" ? -1 : 0;
    if (depth > 0 || at(i) != ",") kept.push_back(words[i]);
    ++i;
  }
  // A quoted function body is SQL too, so normalize it: reformatting it is not a change.
  for (std::string& word : kept) {
    const std::size_t quote = word.starts_with("$$") ? 2 : word.starts_with('\'') ? 1 : 0;
    if (quote > 0 && create.routine && create.routine->body && word.size() >= 2 * quote)
      word = meaning_of(word.substr(quote, word.size() - 2 * quote));
  }
  return kept;
}

bool same_other_words(const ast::Create& a, const ast::Create& b) {
  return a.head_text == b.head_text || other_head_words(a) == other_head_words(b);
}

bool same_modifiers(const ast::Create& a, const ast::Create& b) {
  return a.kind == b.kind &&
         std::ranges::is_permutation(a.modifiers, b.modifiers, {}, &ast::Identifier::name, &ast::Identifier::name);
}

// The same text reads other tables after a change of USE, or of a session variable.
bool same_reads(const resolve::Bound* a, const resolve::Bound* b) {
  const auto agree = [](const std::string& x, const std::string& y) { return x == y || x.empty() || y.empty(); };
  return !a || !b ||
         std::ranges::equal(a->operators.reads, b->operators.reads,
                            [&](const resolve::Read& x, const resolve::Read& y) {
                              return x.name.object == y.name.object &&
                                     ((x.object == nullptr) != (y.object == nullptr) ||
                                      (agree(x.name.schema, y.name.schema) && agree(x.name.database, y.name.database)));
                            });
}

// Whether both have the same database, schema and session variables. Then identical text reads the same objects, and
// need not be bound to compare them.
bool resolve_alike(const Object& was, const Object& is) {
  const catalog::Session& a = was.session;
  const catalog::Session& b = is.session;
  return was.home == is.home && a.database == b.database && a.schema == b.schema &&
         (a.variables && b.variables ? *a.variables == *b.variables : a.variables == b.variables);
}

bool same_options_as_written(const Object& was, const Object& is) {
  return std::ranges::equal(was.options, is.options, [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.value == b.second.value;
  });
}

bool same_query(const Object& was, const Object& is) {
  if (was.definition == is.definition && was.body == is.body && was.statement == is.statement) return true;
  if (was.kind == catalog::Kind::policy) return same_expression(was.body, is.body);
  if (was.kind == catalog::Kind::function) return same_other_words(*was.definition, *is.definition);
  // For a model that could not be rendered, or that has no query, only the file's text can be compared.
  const auto is_opaque = [](const Object& object) {
    return object.session.script->unrendered ||
           (deployment_of(object) == project::Deployment::dbt && !object.has_query() && !object.definition->query);
  };
  if (is_opaque(was) || is_opaque(is)) return same_meaning(was.statement.text(), is.statement.text());
  if (was.definition->unreadable || is.definition->unreadable) {
    return same_meaning(was.definition->head_text + was.definition->query_text,
                        is.definition->head_text + is.definition->query_text);
  }
  return same_meaning(was.definition->query_text, is.definition->query_text);
}

bool same_columns(const Object& was, const Object& is) {
  return std::ranges::equal(was.columns, is.columns, [](const auto& a, const auto& b) {
    return a.name.name == b.name.name && a.type.transform([](auto& type) { return type.name; }) ==
                                             b.type.transform([](auto& type) { return type.name; });
  });
}

}  // namespace

std::vector<std::string> Edits::listed() const {
  std::vector<std::string> parts;
  for (const auto& [differs, part] : {std::pair(kind, "kind"),
                                      {query, "query"},
                                      {columns, "columns"},
                                      {mode, "REFRESH_MODE"},
                                      {frozen, "frozen region"},
                                      {policies, "policies"},
                                      {state, "suspension"}}) {
    if (differs) parts.emplace_back(part);
  }
  parts.append_range(options);
  if (rest && parts.empty()) parts.emplace_back("properties");
  return parts;
}

Edits edits_between(const Side& before, const Object& was, const Side& after, const Object& is) {
  Edits edits{
      .kind = !same_modifiers(*was.written, *is.written),
      .query = !same_query(was, is) ||
               (!resolve_alike(was, is) && !same_reads(before.resolved.bind(was).get(), after.resolved.bind(is).get())),
      .columns = !same_columns(was, is),
      .frozen = !same_expression(was.frozen, is.frozen),
      .policies = !std::ranges::is_permutation(
          was.policies, is.policies,
          [](const auto& a, const auto& b) { return a.kind == b.kind && a.name == b.name && a.column == b.column; }),
      .state = was.suspended != is.suspended,
      .rest = !same_other_words(*was.written, *is.written)};
  if (same_options_as_written(was, is)) return edits;
  Options old_options = current_options(was);
  Options new_options = current_options(is);
  for (const auto& [key, value] : old_options) new_options[key];
  for (const auto& [key, value] : new_options) {
    if (old_options[key] == value) continue;
    if (key == "REFRESH_MODE") {
      edits.mode = true;
    } else {
      edits.options.push_back(key);
    }
  }
  return edits;
}

bool same_statement(const Object& was, const Object& is) {
  const ast::Create& a = *was.written;
  const ast::Create& b = *is.written;
  if (&a == &b) return true;
  if (a.head_text == b.head_text) return same_meaning(a.query_text, b.query_text);
  return (a.or_replace || !b.or_replace) && same_modifiers(a, b) && written_options(was) == written_options(is) &&
         same_other_words(a, b) && same_meaning(a.query_text, b.query_text);
}

bool copies_grants(const Object& object) {
  return (meaning_of(object.written->head_text) + ' ').contains(" COPY GRANTS ");
}

}  // namespace dtplan::change
