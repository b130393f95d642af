#include "render/explain_subject.h"

#include "render/explain.h"
#include "render/explain_view.h"
#include "render/pipelines/pipelines.h"

namespace dtplan::render {

std::string explained_text(const analysis::Analysis& analysis, const analysis::Subject& subject, const Style& style) {
  if (subject.table) {
    const auto fixes = change::find_fixes(analysis, *subject.table);
    return explanation_text(analysis, analysis::explain(analysis, *subject.table), style,
                            change::plan_steps(analysis, fixes));
  }
  return subject.object->kind == catalog::Kind::view
             ? view_text(analysis, analysis::explain_view(analysis, *subject.object), style)
             : subject_text(analysis, *subject.object, style);
}

std::string explained_json(const analysis::Analysis& analysis, const analysis::Subject& subject) {
  if (subject.table) {
    return explanation_json(analysis, analysis::explain(analysis, *subject.table),
                            change::find_fixes(analysis, *subject.table));
  }
  return subject.object->kind == catalog::Kind::view
             ? view_json(analysis, analysis::explain_view(analysis, *subject.object))
             : subject_json(analysis, *subject.object);
}

}  // namespace dtplan::render
