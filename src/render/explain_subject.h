#pragma once

#include "analysis/subjects.h"
#include "render/terminal.h"

// The explanation of a table, a view, a stream or a task, whichever the subject is.
namespace dtplan::render {

std::string explained_text(const analysis::Analysis& analysis, const analysis::Subject& subject, const Style& style);
std::string explained_json(const analysis::Analysis& analysis, const analysis::Subject& subject);

}  // namespace dtplan::render
