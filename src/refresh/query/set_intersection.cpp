#include "refresh/rule.h"

namespace dtplan::refresh {

void set_intersection(const Query& query, Report report) {
  for (const ast::Query* node : query.body.queries) {
    for (const ast::Branch& branch : node->branches) {
      if (branch.joined_by == ast::Branch::Operator::intersect)
        report.blocker(branch.keyword, "INTERSECT cannot be refreshed incrementally");
    }
  }
}

}  // namespace dtplan::refresh
