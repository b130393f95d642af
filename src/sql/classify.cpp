#include "sql/classify.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::sql {
namespace {

using enum TokenKind;
using Kind = Classification::Kind;
using Object = ast::ObjectKind;

class Head {
 public:
  Head(std::string_view text, std::span<const Token> tokens) : text_(text), tokens_(tokens) {}

  Token at(std::size_t index) const { return index < tokens_.size() ? tokens_[index] : Token{}; }
  bool is(std::size_t index, std::initializer_list<std::string_view> words) const {
    return is_word(text_, at(index), words);
  }

  // The index of the word that names the kind of object, such as TABLE in CREATE OR REPLACE TRANSIENT TABLE.
  std::size_t object_word() const {
    std::size_t index = at(1).kind == OR ? 3 : 1;
    while (is(index, {"DYNAMIC", "TRANSIENT", "TEMPORARY", "TEMP", "VOLATILE", "LOCAL", "GLOBAL", "SECURE", "RECURSIVE",
                      "MATERIALIZED", "EXTERNAL", "HYBRID", "ICEBERG", "EVENT", "SEMANTIC", "ADAPTIVE", "INTERACTIVE",
                      "AGGREGATE", "FORCE"})) {
      ++index;
    }
    return index;
  }

  bool has_before(std::size_t end, std::string_view word) const {
    return std::ranges::any_of(tokens_.first(std::min(end, tokens_.size())),
                               [&](const Token& token) { return is_word(text_, token, word); });
  }

  std::optional<Object> object() const {
    const std::size_t index = object_word();
    const auto has = [&](std::string_view modifier) { return has_before(index, modifier); };
    switch (at(index).kind) {
      case TABLE:
        return has("DYNAMIC")    ? Object::dynamic_table
               : has("EXTERNAL") ? Object::external_table
               : has("HYBRID")   ? Object::hybrid_table
                                 : Object::table;
      case VIEW:
        return has("MATERIALIZED") ? Object::materialized_view : has("SEMANTIC") ? Object::semantic_view : Object::view;
      case STREAM: return Object::stream;
      case FUNCTION: return Object::function;
      case WAREHOUSE: return Object::warehouse;
      case SCHEMA: return Object::schema;
      case DATABASE: return is(index + 1, {"ROLE"}) ? std::nullopt : std::optional(Object::database);
      default: break;
    }
    const bool is_policy = (is(index, {"MASKING"}) && is(index + 1, {"POLICY"})) ||
                           (at(index).kind == ROW && is(index + 1, {"ACCESS"})) ||
                           (is(index, {"STORAGE"}) && is(index + 1, {"LIFECYCLE"}));
    return is_policy ? std::optional(Object::policy) : std::nullopt;
  }

  std::optional<Classification> pipeline_object() const {
    using enum ast::ObjectKind;
    const std::size_t index = object_word();
    const auto named_after = [&](Object object, std::size_t words) {
      return Classification{.kind = Kind::pipeline, .object = object, .name_at = index + words};
    };
    if (is(index, {"TASK"})) {
      const bool is_graph = is(index + 1, {"GRAPH"}) && at(index + 2).kind != DOT && at(index + 3).kind != EQ &&
                            at(index + 2).kind != end_of_text && !is(index + 2, {"AS", "RESUME", "SUSPEND"});
      return is_graph ? named_after(task_graph, 2) : named_after(task, 1);
    }
    if (is(index, {"PROCEDURE"})) return named_after(procedure, 1);
    if (is(index, {"STAGE"})) return named_after(stage, 1);
    if (is(index, {"PIPE"})) return named_after(pipe, 1);
    if (is(index, {"FILE"}) && is(index + 1, {"FORMAT"})) return named_after(file_format, 2);
    if (is(index, {"NOTIFICATION"}) && at(0).kind == CREATE) return named_after(integration, 2);
    const bool is_setting = is(index + 1, {"SET", "UNSET"}) && std::ranges::any_of(tokens_, [&](const Token& token) {
                              return is_word(text_, token,
                                             {"DATA_RETENTION_TIME_IN_DAYS", "MIN_DATA_RETENTION_TIME_IN_DAYS",
                                              "MAX_DATA_EXTENSION_TIME_IN_DAYS", "DEFAULT_DDL_COLLATION"});
                            });
    if (is(index, {"ACCOUNT"}) && is_setting) return named_after(account, 0);  // ACCOUNT serves as the name
    return std::nullopt;
  }

  // A misspelt CREATE DYNAMIC TABLE must not pass as a statement that does not matter.
  bool looks_like_dynamic_table() const {
    if (is(0,
           {"GRANT", "REVOKE", "SHOW", "DESC", "DESCRIBE", "EXPLAIN", "COMMENT", "SELECT", "WITH", "CALL", "ATTACH"}))
      return false;
    if (has_before(6, "SERVICE")) return false;  // Cortex Search has a TARGET_LAG too
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
      if (is(i, {"TARGET_LAG", "REFRESH_MODE"}) && at(i + 1).kind == EQ) return true;
      if (is(i, {"DYNAMIC"}) && at(i + 1).kind == TABLE && has_before(i, "CREATE")) return true;
    }
    return false;
  }

 private:
  std::string_view text_;
  std::span<const Token> tokens_;
};

Classification classify_definition(const Head& head) {
  const auto object = head.object();
  if (object) return {*object == Object::semantic_view ? Kind::named_only : Kind::definition, *object};
  if (const auto type = head.pipeline_object()) return *type;
  if (head.is(head.object_word(), {"ALERT"})) return {};
  return {head.looks_like_dynamic_table() ? Kind::garbled : Kind::other};
}

Classification classify_command(const Head& head) {
  const auto object = head.object();
  if (!object) return head.pipeline_object().value_or(Classification{});
  if (head.at(0).kind != ALTER) return {Kind::command, *object};
  const bool names_no_warehouse =
      object == Object::warehouse && head.is(head.object_word() + 1, {"SET", "UNSET", "SUSPEND", "RESUME", "ABORT"});
  if (names_no_warehouse || object == Object::external_table || object == Object::semantic_view) return {};
  return {Kind::command, *object};
}

bool mentions_dynamic_table_ddl(std::string_view content) {
  const std::string text = upper(content);
  for (auto at = text.find("DYNAMIC"); at != std::string::npos; at = text.find("DYNAMIC", at + 1)) {
    const auto before = trim(std::string_view(text).substr(0, at));
    const auto after = trim(std::string_view(text).substr(at + 7));
    const bool creates = before.ends_with("CREATE") || before.ends_with("REPLACE") || before.ends_with("OR ALTER") ||
                         before.ends_with("TRANSIENT");
    if (creates && (after.starts_with("TABLE") || after.starts_with("ICEBERG")) && !before.ends_with("GRANT CREATE") &&
        !before.ends_with(", CREATE"))
      return true;
  }
  return false;
}

}  // namespace

Classification classify(std::string_view text, const Piece& piece) {
  const Head head(text, piece.tokens);
  switch (head.at(0).kind) {
    case CREATE:
    case DEFINE: return classify_definition(head);
    case ALTER:
    case DROP:
    case UNDROP: return classify_command(head);
    case USE: return {head.is(1, {"ROLE", "SECONDARY", "APPLICATION"}) ? Kind::other : Kind::command};
    case SET: return {Kind::command};
    case INSERT:
    case UPDATE:
    case DELETE:
    case MERGE:
    case TRUNCATE:
    case COPY: return {Kind::write};
    case SELECT:
    case WITH:
    case LPAREN: return {Kind::query};
    default: break;
  }
  if (head.is(0, {"EXECUTE"}) && head.is(1, {"TASK"})) return *head.pipeline_object();
  if (head.is(0, {"EXECUTE"}) && head.is(1, {"IMMEDIATE"})) return {Kind::execute_immediate};
  if (piece.is_block) return {Kind::block};
  return {head.looks_like_dynamic_table() ? Kind::garbled : Kind::other};
}

std::optional<Token> find_dynamic_table_ddl(std::string_view text, std::span<const Token> tokens) {
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const Token& token = tokens[i];
    if (token.kind == STRING && mentions_dynamic_table_ddl(token.in(text))) return token;
    const bool is_privilege = i > 0 && (tokens[i - 1].kind == GRANT || tokens[i - 1].kind == COMMA);
    if (token.kind == CREATE && !is_privilege && Head(text, tokens.subspan(i)).object() == Object::dynamic_table)
      return token;
  }
  return std::nullopt;
}

}  // namespace dtplan::sql
