#include <algorithm>

#include "base/text.h"
#include "knowledge/functions.h"
#include "pipelines/convert/shapes.h"
#include "pipelines/streams.h"

namespace dtplan::pipelines {

bool is_row_by_row(const TaskStatement& statement) {
  const auto aggregates = [](const ast::Call* call) {
    const auto function = knowledge::built_in_function(join(call->function.parts, "."));
    return !call->window && function && knowledge::is_aggregate(function->function_class);
  };
  const auto groups = [](const ast::Select* select) { return select->group_by || select->distinct || select->top; };
  return !statement.limits_or_combines() && std::ranges::none_of(statement.calls(), aggregates) &&
         std::ranges::none_of(statement.selects(), groups);
}

std::vector<std::string> columns_of(const Object& table) {
  std::vector<std::string> names;
  if (!table.written || table.columns_altered) return names;
  for (const ast::ColumnDefinition& column : table.written->properties.columns) names.push_back(column.name.name);
  return names;
}

Refusal convert_append(TaskStatement& statement, const Step& step, const Object& stream, Conversion& conversion) {
  const auto has_window = [](const ast::Call* call) { return call->window != nullptr; };
  if (!is_row_by_row(statement) || std::ranges::any_of(statement.calls(), has_window))
    return "it aggregates or ranks each batch of changes, which the source alone cannot reproduce";
  bool drops_deletes = !is_standard_stream(stream);
  for (const ast::Select* select : statement.selects()) {
    for (const ast::SelectItem& item : select->items) {
      if (statement.meanings().uses_metadata(item.value) || item.value.as<ast::Star>())
        return "it stores the stream's METADATA$ columns, so it keeps a history of changes that the source does not "
               "have";
    }
  }
  for (const ast::Expression* filter : statement.filters())
    drops_deletes |=
        statement.holds(*filter, {"DELETE", false}) == false && statement.holds(*filter, {"DELETE", true}) == false;
  if (!drops_deletes || !statement.drop_metadata())
    return "it also stores old and deleted rows, which a dynamic table cannot keep";
  conversion.shape = Conversion::Shape::append;
  conversion.query = statement.text(statement.dml()->query->span);
  conversion.columns =
      step.dml->columns.empty()
          ? columns_of(*conversion.target)
          : std::vector(std::from_range, step.dml->columns | std::views::transform(&ast::Identifier::name));
  conversion.differences.push_back(fmt(
      "A row that is later updated or deleted in `{}` changes or disappears here too; the task keeps it as it arrived.",
      quote_identifier(source_of(stream).object->name.object)));
  return std::nullopt;
}

}  // namespace dtplan::pipelines
