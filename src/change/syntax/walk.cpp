#include "change/syntax/walk.h"

namespace dtplan::change {

ast::Walk walk_with(const Visitor& visit) {
  ast::Walk walk;
  walk.enters = std::cref(visit);
  walk.on_joins = [&visit](const ast::JoinTree& tree) {
    for (const ast::Join& join : tree.joins) {
      for (const ast::Identifier& column : join.using_columns) visit({column.span, ast::Column{.name = column.name}});
    }
  };
  return walk;
}

}  // namespace dtplan::change
