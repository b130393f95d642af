#include "base/name.h"
#include "base/text.h"
#include "sql/build/builder.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using enum TokenKind;

std::unique_ptr<ast::Query> select_all_from(ast::TableReference table) {
  auto select = std::make_unique<ast::Select>();
  select->span = select->keyword = table.span;
  select->items.push_back({.value = {table.span, ast::Star{}}});
  select->from.joins.push_back({.table = std::move(table)});
  auto result = std::make_unique<ast::Query>();
  result->span = select->span;
  result->branches.push_back({.body = std::move(select)});
  return result;
}

ast::CustomRefresh custom_refresh(const Input& input, const Grammar::CreateContext* node) {
  const Grammar::WriteContext* write = node->refresh;
  return {.keyword = input.span(node->custom),
          .target = object_name(input, write->target),
          .reads = write->body ? query(input, write->body) : select_all_from(table_reference(input, write->source))};
}

void add_stream_source(const Input& input, const Grammar::CreateContext* node, ast::Create& stream) {
  stream.source = object_name(input, node->source);
  stream.source_kind = {(node->sourceAdjective ? upper(input.text(node->sourceAdjective)) + ' ' : "") +
                            upper(input.text(node->sourceKind)),
                        input.span(node->on, node->sourceKind)};
  stream.moment = moment(input, node->moment);
  for (const auto* setting : node->settings) stream.properties.options.push_back(option(input, setting));
}

ast::Create create(const Input& input, const Grammar::CreateContext* node, ast::ObjectKind kind) {
  ast::Create result = create_head(input, node->head, kind);
  result.properties.options.reserve(node->clauses.size());
  for (const auto* clause : node->clauses) {
    add_clause(input, clause, result.properties);
    if (clause->restore) result.restored = input.span(clause);
    if (clause->source && kind_of(clause->start) != BACKFILL_FROM) {
      result.copy_of = object_name(input, clause->source);
      result.is_clone = kind_of(clause->start) == CLONE;
      result.moment = moment(input, clause->moment);
    }
  }
  if (node->body) result.query = query(input, node->body);
  if (node->refresh) result.custom = boxed(custom_refresh(input, node));
  if (node->body || node->refresh) result.query_text = node->body ? input.text(node->body) : input.text(node->refresh);
  if (node->source) add_stream_source(input, node, result);
  if (node->signature) {
    result.routine = boxed(signature(input, node->signature));
    result.routine->body = expression(input, node->condition);
  }
  return result;
}

ast::Use use(const Input& input, const Grammar::UseContext* node) {
  ast::Use result;
  if (node->kind) {
    using enum ast::ObjectKind;
    result.kind = kind_of(node->kind) == DATABASE ? database : kind_of(node->kind) == SCHEMA ? schema : warehouse;
  }
  if (node->name) {
    result.name = object_name(input, node->name);
  } else if (kind_of(node->text) == STRING) {
    result.name = {.parts = split_name(string_content(input.text(node->text))), .span = input.span(node->text)};
  } else {
    result.name = {.computed = {{upper(input.text(node->text).substr(1)), true}}, .span = input.span(node->text)};
  }
  return result;
}

ast::Set set(const Input& input, const Grammar::AssignmentContext* node) {
  const ast::Expression given = expression(input, node->given);
  if (node->name) return {{{input.name(node->name), text_of(given)}}};
  const auto* tuple = given.as(ast::Operation::Kind::tuple);
  const std::span<const ast::Expression> values = tuple ? tuple->operands : std::span(&given, 1);
  ast::Set result;
  for (const auto* name : node->names->words) {
    const std::size_t i = result.variables.size();
    result.variables.emplace_back(input.name(name), i < values.size() ? text_of(values[i]) : ast::Text{});
  }
  return result;
}

}  // namespace

ast::Create create_head(const Input& input, const Grammar::CreateHeadContext* node, ast::ObjectKind kind) {
  ast::Create result{.kind = kind,
                     .name = object_name(input, node->name),
                     .or_alter = kind_of(node->start) == DEFINE || kind_of(node->replacing) == ALTER,
                     .if_not_exists = input.span(node->unlessExists)};
  if (kind_of(node->replacing) == REPLACE) result.or_replace = input.span(node->start, node->replacing);
  for (const auto* modifier : node->modifiers)
    result.modifiers.push_back({upper(input.text(modifier)), input.span(modifier)});
  return result;
}

ast::Statement statement(const Input& input, const Grammar::StatementContext* node, ast::ObjectKind kind) {
  if (node->created) return {input.span(node->created), create(input, node->created, kind)};
  if (node->altered) return {input.span(node->altered), alter(input, node->altered, kind)};
  if (node->used) return {input.span(node->used), use(input, node->used)};
  if (node->assigned) return {input.span(node->assigned), set(input, node->assigned)};
  ast::Drop drop{.kind = kind,
                 .name = object_name(input, node->dropped->name),
                 .if_exists = node->dropped->guard != nullptr,
                 .undo = kind_of(node->start) == UNDROP};
  if (node->dropped->signature) drop.parameter_types = signature(input, node->dropped->signature).parameter_types;
  return {input.span(node->dropped), std::move(drop)};
}

}  // namespace dtplan::sql::build
