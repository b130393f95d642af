#include "resolve/facts/facts.h"

#include "resolve/validate.h"

namespace dtplan::resolve {

Bound::Bound(Tree made, const catalog::Index& index)
    : tree(checked(std::move(made))),
      values(number_values(tree)),
      types(infer_types(tree, index)),
      shapes(find_shapes(tree)),
      traits(find_traits(tree, shapes, values)),
      nullability(tree) {
  find_group_keys(tree, traits, shapes);
  joins = find_joins(tree, traits, shapes);
  keys = find_keys(*this);
  nullability = find_nullability(*this);
  operators = find_operators(*this);
}

}  // namespace dtplan::resolve
