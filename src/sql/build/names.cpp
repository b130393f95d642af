#include "base/name.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "sql/build/builder.h"

namespace dtplan::sql::build {

std::string_view Input::text(const Context* node) const {
  const std::uint32_t begin = token_of(node->start).begin;
  return text_.substr(begin, token_of(node->stop).end - begin);
}

Span Input::span(const antlr4::Token* first, const antlr4::Token* last) const {
  return mapped_.span(token_of(first).begin, token_of(last).end);
}

std::string Input::name(const Context* word) const { return fold_identifier(text(word->start)); }

std::vector<ast::Identifier> Input::identifiers(const Grammar::WordListContext* list) const {
  std::vector<ast::Identifier> result;
  if (!list) return result;
  for (const auto* word : list->words) result.push_back(identifier(word));
  return result;
}

void refuse(const Context* node, std::string message) {
  throw SyntaxError{token_of(node->start).begin, token_of(node->stop).end, std::move(message)};
}

ast::ObjectName object_name(const Input& input, const Grammar::ObjectNameContext* node) {
  if (node->fromText) return object_name(input, node->fromText);
  ast::ObjectName name{.parts = {input.name(node)}, .span = input.span(node)};
  name.parts.reserve(node->parts.size() + 1);
  std::size_t previous = node->start->getTokenIndex();
  for (const auto* part : node->parts) {
    const std::size_t dots = part->start->getTokenIndex() - std::exchange(previous, part->start->getTokenIndex()) - 1;
    name.parts.resize(name.parts.size() + dots - 1);
    name.parts.push_back(input.name(part));
  }
  if (name.parts.size() > 3) refuse(node, "expected a name of at most three parts");
  return name;
}

ast::ObjectName object_name(const Input& input, const Grammar::NameFromTextContext* node) {
  ast::ObjectName name{.computed = text_of(value(input, node->text)), .span = input.span(node)};
  if (name.computed.size() == 1 && !name.computed.front().is_variable) {
    name.parts = split_name(name.computed.front().text);
    name.computed.clear();
  }
  return name;
}

ast::Text text_of(const ast::Expression& expression) {
  if (const auto* literal = expression.as<ast::Literal>()) return {{.text = literal->value}};
  if (const auto* variable = expression.as<ast::Variable>(); variable && variable->of_session) {
    return {{.text = variable->name, .is_variable = true}};
  }
  if (const auto* column = expression.as<ast::Column>();
      column && column->qualifier.empty() && has_placeholder(column->name)) {
    return {{.text = column->name}};
  }
  const std::vector<ast::Expression>* pieces = nullptr;
  if (const auto* joined = expression.as(ast::Operation::Kind::concatenation)) pieces = &joined->operands;
  if (const auto* call = expression.as<ast::Call>();
      call && call->function.parts == std::vector<std::string>{"CONCAT"}) {
    pieces = &call->arguments;
  }
  if (!pieces) return {};
  ast::Text text;
  for (const ast::Expression& piece : *pieces) {
    const ast::Text known = text_of(piece);
    if (known.empty()) return {};
    text.append_range(known);
  }
  return text;
}

bool takes_structure(std::string_view type_name) {
  return type_name == "OBJECT" || type_name == "ARRAY" || type_name == "MAP";
}

ast::DataType data_type(const Input& input, const Grammar::DataTypeContext* node) {
  ast::DataType type{.name = upper(input.text(node->name)), .span = input.span(node)};
  type.structured = takes_structure(type.name) && !node->arguments.empty();
  return type;
}

}  // namespace dtplan::sql::build
