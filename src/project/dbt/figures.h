#pragma once

#include <functional>

#include "project/dbt/model.h"

// What a dbt project says about the size of its tables, and about how often they load.
namespace dtplan::project::dbt {

// Applies the `freshness` of one level of config, overriding what outer levels set. As in dbt, `freshness: null` clears
// it.
void apply_freshness(const Node& level, const std::function<std::string(const Node&)>& text_of, Freshness& freshness);

// `catalog` is a catalog.json, or a null node.
void record_figures(const Project& project, const Node& catalog);

}  // namespace dtplan::project::dbt
