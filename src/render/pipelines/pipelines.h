#pragma once

#include "analysis/views.h"
#include "render/json_output.h"
#include "render/page.h"

namespace dtplan::render {

using analysis::Objects;
using analysis::StoredView;
using analysis::StreamView;
using analysis::TaskView;

std::vector<std::string> names_of(const Objects& objects);

// Adds `streams`, `tasks` and `tables` to the plan's document.
void write_pipelines(JsonStream& document, const analysis::Analysis& analysis);
Json conversions_json(const analysis::Analysis& analysis);

bool has_streams_or_tasks(const analysis::Analysis& analysis);
void add_streams_and_tasks(Page& page, const analysis::Analysis& analysis);
void add_offer(Page& page, const analysis::Offer& offer);
void add_conversions(Page& page, const analysis::Analysis& analysis);

void add_title(Page& page, const catalog::Object& subject);
Json identity_json(const analysis::Analysis& analysis, const catalog::Object& object);

// `explain`, for a stream, a task or a table that is not dynamic.
std::string subject_text(const analysis::Analysis& analysis, const catalog::Object& subject, const Style& style);
std::string subject_json(const analysis::Analysis& analysis, const catalog::Object& subject);

}  // namespace dtplan::render
