#pragma once

#include "analysis/completion/names.h"
#include "knowledge/options.h"

namespace dtplan::analysis::completion {

// `words` follow the object's name, and hold the cursor.
void offer_options(const Site& site, knowledge::OptionsOf owner, Words words, bool is_alter, Offers& offers);

// Completes the arguments of `ref`, `source` or `config`. `expression` is the Jinja up to the cursor.
Completions complete_dbt_call(const Compilation& compilation, const Home& home, std::string_view expression,
                              Span cursor);

}  // namespace dtplan::analysis::completion
