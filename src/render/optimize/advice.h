#pragma once

#include <string>

#include "optimize/optimize.h"
#include "render/json_writer.h"
#include "render/page.h"

namespace dtplan::render {

std::string advice_page(const analysis::Analysis& analysis, const optimize::Advice& advice, Page::Markup markup,
                        const Style& style);
std::string advice_json(const analysis::Analysis& analysis, const optimize::Advice& advice);
std::string advice_script(const optimize::Advice& advice);

// The fields of advice_json that are about the advice, into an open object.
void write_advice(JsonWriter& json, const analysis::Analysis& analysis, const optimize::Advice& advice);

}  // namespace dtplan::render
