#include "resolve/validate.h"

#include <stdexcept>

#include "base/text.h"

namespace dtplan::resolve {
namespace {

void require(bool holds, std::string_view what, Span place) {
  if (!holds) throw std::logic_error(fmt("the resolved tree is broken at {}: {}", describe(place), what));
}

void validate_scans(const Tree& tree) {
  ById<ScanId, char> done(tree.scans.size());
  for (const ScanId id : tree.finished) {
    const Scan& scan = tree[id];
    require(scan.id == id && !done[id], "a scan is finished twice", scan.span);
    for (const ScanId input : tree.inputs_of(scan)) require(done[input], "a scan comes before its input", scan.span);
    done[id] = 1;
    for (const ColumnId column : scan.columns) {
      require(tree[column].presence == Presence::listed, "a listed column may not exist", scan.span);
      require(done[tree[column].scan], "a scan gives a column of one that is not below it", scan.span);
      require(!scan.as<SelectScan>() || (tree[column].scan == id && tree[column].value),
              "a SELECT's column has no item", scan.span);
    }
    require(scan.open || scan.unlisted.empty() || !scan.as<TableScan>(), "a closed table has unlisted columns",
            scan.span);
  }
  require(!std::ranges::contains(done, 0), "a scan was never finished", tree[tree.root].span);
}

void validate_reference(const Tree& tree, const Expression& expression, const ColumnRef& reference) {
  const Column& column = tree[reference.column];
  require(column.expressions_before <= expression.id, "a column is read before it is made", expression.span);
  const From* from = tree[reference.block].from();
  if (reference.is_item() && from)
    require(column.scan == reference.block, "an alias is of another SELECT", expression.span);
  if (reference.is_item() || !from) return;
  require(reference.source < from->sources.size(), "a name has no source", expression.span);
  // A scan such as SAMPLE reuses its input's columns, so walk down to the scan that owns the column.
  ScanId source = from->sources[reference.source].scan;
  while (source != column.scan && !tree.inputs_of(tree[source]).empty()) source = tree.inputs_of(tree[source]).back();
  require(source == column.scan, "a name means a column that its source does not give", expression.span);
}

}  // namespace

void validate(const Tree& tree) {
  validate_scans(tree);
  ById<ExpressionId, char> used(tree.expressions.size());
  for (const Expression& expression : tree.expressions) {
    for (const ExpressionId operand : tree.operands(expression)) {
      require(operand < expression.id, "an operand comes after its expression", expression.span);
      require(!std::exchange(used[operand], 1), "two expressions share an operand", expression.span);
      require(tree[operand].block == expression.block, "an operand is in another block", expression.span);
    }
    if (const auto* reference = expression.as<ColumnRef>()) validate_reference(tree, expression, *reference);
  }
  for (std::uint32_t i = 0; i < tree.columns.size(); ++i) {
    const Column& column = tree[ColumnId{i}];
    require((column.value ? 1 : 0) + (column.stored ? 1 : 0) + (column.inputs.empty() ? 0 : 1) <= 1,
            "a column has two origins", column.span);
    require(!column.value || *column.value < column.expressions_before, "a column comes before its value", column.span);
    for (const ColumnId input : column.inputs)
      require(input < ColumnId{i}, "a column comes before its input", column.span);
  }
}

}  // namespace dtplan::resolve
