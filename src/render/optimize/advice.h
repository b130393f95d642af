#pragma once

#include <string>

#include "optimize/optimize.h"
#include "render/page.h"

namespace dtplan::render {

std::string advice_page(const analysis::Analysis& analysis, const optimize::Advice& advice, Page::Markup markup,
                        const Style& style);
std::string advice_json(const analysis::Analysis& analysis, const optimize::Advice& advice);
std::string advice_script(const optimize::Advice& advice);

// Savings are per month.
double dollars_saved(const analysis::Analysis& analysis, double credits, double storage_bytes);
std::optional<double> dollars_saved_alone(const analysis::Analysis& analysis, const optimize::Change& change);
std::string saving_text(const analysis::Analysis& analysis, const optimize::Change& change);

}  // namespace dtplan::render
