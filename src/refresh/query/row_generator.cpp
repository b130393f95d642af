#include "refresh/rule.h"

namespace dtplan::refresh {

void row_generator(const Query& query, Report report) {
  if (query.owner.kind != catalog::Kind::view || !query.body.reads.empty() || query.body.blocks.empty()) return;
  report.add(model::Obstacle::complex, query.body.blocks.front().syntax->keyword,
             fmt("the view `{}` reads no table, which AUTO counts as a row generator", query.owner.name.text()),
             query.body.references.empty() ? certain : likely);
}

}  // namespace dtplan::refresh
