#include "analysis/ddl/additions.h"

#include <algorithm>

#include "analysis/ddl/text.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "sql/strings.h"

namespace dtplan::analysis::ddl {
namespace {

using enum sql::TokenKind;
using Kind = Addition::Kind;

bool may_be_same(const Name& a, const Name& b) {
  const auto fits = [](const std::string& x, const std::string& y) {
    return x.empty() || y.empty() || x == y || has_placeholder(x) || has_placeholder(y);
  };
  return fits(a.database, b.database) && fits(a.schema, b.schema);
}

// The syntax tree keeps neither grants nor comments, so they are read from the tokens.
class Reader {
 public:
  Reader(const project::Script& script, const Spelling& spelling, std::map<std::string, std::vector<Addition>>& found)
      : script_(script), spelling_(spelling), found_(found) {}

  // If `text` is the content of a string, such as a procedure's body, `body` is that string's span.
  void read(std::string_view text, Span body = {}) {
    sql::Scanner scanner(text);
    sql::Token last;
    std::optional<std::uint32_t> start;
    for (sql::Token token = scanner.next();; last = token, token = scanner.next()) {
      const bool comments =
          sql::is_word(text, token, "COMMENT") &&
          sql::is_word(text.substr(token.end), sql::Scanner(text.substr(token.end)).next(), {"ON", "IF"});
      const bool begins = token.kind == GRANT ? !sql::is_word(text, last, {"WITH", "REVOKE"})
                                              : (comments || sql::is_word(text, token, {"ALTER", "REVOKE"})) && !start;
      if (start && (begins || token.kind == SEMICOLON || token.kind == end_of_text || token.kind == CREATE)) {
        statement(text.substr(*start, last.end - *start), *start, body);
        start.reset();
      }
      if (token.kind == end_of_text) return;
      if (begins && last.kind != OR) start = token.begin;
      if (token.kind == STRING && !body && sql::is_word(text, last, {"AS", "IMMEDIATE"}))
        read(sql::string_content(token.in(text)), script_.sql.span(token.begin, token.end));
    }
  }

 private:
  void statement(std::string_view text, std::size_t offset, Span body) {
    const Words words(text);
    const auto place = [&](std::size_t from) {
      return body ? body : script_.sql.span(offset + words[from].begin, offset + text.size());
    };
    Addition addition{.script = &script_, .span = place(0)};
    std::size_t at = 1;
    if (words.is(0, {"ALTER"})) {
      if (!words.is(1, {"DYNAMIC", "ICEBERG", "TABLE", "VIEW"})) return;
      addition.kind = body ? Kind::other : Kind::alteration;
    } else if (words.is(0, {"COMMENT"})) {
      at = words.is(1, {"IF"}) ? 4 : 2;
      if (words[at - 1].kind != ON) return;
    } else {
      while (at < words.size() && words[at - 1].kind != ON) ++at;
      const bool selects = words[0].kind == GRANT && words[1].kind == SELECT && at == 3 && !body;
      addition.kind = words.is(1, {"OWNERSHIP"}) ? Kind::ownership : selects ? Kind::select : Kind::grant;
    }
    const catalog::Session& session = spelling_.session(script_, addition.span);
    if (words.is(at, {"ALL", "FUTURE"})) return add_wide(words, at, session, std::move(addition));
    const bool of_column = words.is(at, {"COLUMN"});
    while (words.is(at, {"DYNAMIC", "ICEBERG", "TABLE", "VIEW", "COLUMN", "IF", "EXISTS"})) ++at;
    const std::size_t end = words.after_name(at);
    if (words.is(end, {"REFRESH"}) || end >= words.size()) return;
    if (addition.kind == Kind::select && words[end].kind != TO) return;
    addition.grantee = place(end);
    addition.name = session.qualified(name_in(words, at, of_column ? end - 2 : end, session));
    if (!addition.name.object.empty()) found_[addition.name.object].push_back(std::move(addition));
  }

  static Name name_in(const Words& words, std::size_t at, std::size_t end, const catalog::Session& session) {
    std::string text(words.text(at, end));
    if (words[at + 1].kind == LPAREN) {
      const std::string_view given = words.text(at + 2, at + 3);
      if (words[at + 2].kind == STRING) text = sql::string_content(given);
      if (given.starts_with('$')) text = session.evaluate({{.text = upper(given.substr(1)), .is_variable = true}});
    }
    return parse_name(text).value_or(Name{});
  }

  void add_wide(const Words& words, std::size_t at, const catalog::Session& session, Addition addition) {
    if (words.is(++at, {"DYNAMIC"})) ++at;
    if (!words.is(at, {"TABLES", "VIEWS"})) return;
    const Name given = name_in(words, at + 3, words.after_name(at + 3), session);
    addition.name = words.is(at + 2, {"DATABASE"})
                        ? Name{.database = given.object}
                        : Name{given.schema.empty() ? session.database : given.schema, given.object};
    found_[""].push_back(std::move(addition));
  }

  const project::Script& script_;
  const Spelling& spelling_;
  std::map<std::string, std::vector<Addition>>& found_;
};

}  // namespace

Additions::Additions(std::span<const catalog::ParsedScript> scripts, const Spelling& spelling,
                     const pipelines::Dataflow& dataflow) {
  for (const catalog::ParsedScript& script : scripts)
    Reader(*script.source, spelling, by_object_).read(script.source->sql.text());
  Unseen::Starts known;
  for (const auto& [object, additions] : by_object_) {
    for (const Addition& addition : additions) known.emplace(addition.span.file, addition.span.begin);
  }
  unseen_.emplace(scripts, dataflow, std::move(known));
  for (const catalog::Object* stream : dataflow.catalog.streams()) {
    const catalog::Object* source = catalog::source_of(*stream).object;
    if (!source) continue;
    streams_.insert({source->name.object, {source->name, stream->name}});
    for (const catalog::Link& link : dataflow.under(*source))
      streams_.insert({link.object->name.object, {link.object->name, stream->name}});
  }
  for (const catalog::Action& move : dataflow.catalog.actions()) {
    if (move.verb != catalog::Action::Verb::rename && move.verb != catalog::Action::Verb::swap) continue;
    for (const catalog::Object* object : {move.object, move.other}) {
      if (object) moved_.insert(object->name);
    }
  }
}

std::vector<Addition> Additions::to(const Name& name) const {
  std::vector<Addition> found;
  for (const std::string& key : {name.object, std::string()}) {
    const auto known = by_object_.find(key);
    if (known == by_object_.end()) continue;
    for (const Addition& addition : known->second) {
      if (!may_be_same(addition.name, name)) continue;
      found.push_back(addition);
      if (addition.kind == Kind::select && addition.name != name) found.back().kind = Kind::grant;
    }
  }
  return found;
}

std::optional<std::string> Additions::stream_lost_with(const Name& name) const {
  for (auto [at, end] = streams_.equal_range(name.object); at != end; ++at) {
    const auto& [source, stream] = at->second;
    if (may_be_same(source, name)) return fmt("the stream `{}` would lose its offset", quote_identifier(stream.object));
  }
  return std::nullopt;
}

std::optional<std::string> Additions::lost_by_redefining(const catalog::Object& object) const {
  if (object.frozen) return "its frozen rows could be lost";
  if (object.definition->properties.backfill) return "its backfilled rows could be lost";
  if (object.definition->custom) return "the rows that its REFRESH USING statement has accumulated would be lost";
  if (Words(object.definition->head_text).has({"LIFECYCLE"})) return "its archived rows could be lost";
  const bool replaces = !object.written->or_alter;
  std::vector<Addition> additions = to(object.name);
  const Name first_name = object.session.qualified(object.written->name, object.kind);
  if (first_name != object.name) additions.append_range(to(first_name));
  for (const Addition& addition : additions) {
    if (addition.kind == Kind::other || Words(addition.span.text()).has({"LIFECYCLE"}))
      return fmt("what {} sets would be lost", describe(addition.span));
    if (addition.kind == Kind::ownership && replaces)
      return fmt("it would lose the owner that {} gives it", describe(addition.span));
  }
  for (const Name& name : {object.name, first_name}) {
    if (const Span place = unseen_->find(name, {Unseen::Effect::alters}))
      return fmt("anything that {} may set on it would be lost", describe(place));
  }
  return replaces ? stream_lost_with(object.name) : std::nullopt;
}

}  // namespace dtplan::analysis::ddl
