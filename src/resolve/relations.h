#pragma once

#include "catalog/catalog.h"
#include "resolve/facts/facts.h"
#include "resolve/run_time_changes.h"

namespace dtplan::resolve {

// The result of a query, under the names and types of a column list if there is one.
Relation result_of(const Bound& bound, std::span<const ast::ColumnDefinition> definitions);

// The columns of something that stores rows: those that it declares, and those of `computed`.
Relation stored_relation(const catalog::Catalog& catalog, const RunTimeChanges& changes, const catalog::Object& object,
                         std::optional<Relation> computed);

// The columns of a table outside the project, as an export or a dbt catalog lists them.
Relation outside_relation(const project::Outside::Table& table);

}  // namespace dtplan::resolve
