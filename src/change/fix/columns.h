#pragma once

#include "change/fix/site.h"

// What is known of the columns that a SELECT reads.
namespace dtplan::change {

enum class Known { no, maybe, yes };

Known has_column(const Site& site, const ast::Select& select, const std::string& name);

// "number", "text" or "time" for a column of a table that the project declares; else empty.
std::string_view type_family(const Site& site, const ast::Select& select, const ast::Expression& value);

// By a NOT NULL in its table, or an IS NOT NULL in the WHERE of `select`.
bool is_never_null(const Site& site, const ast::Select& select, const ast::Expression& value);

}  // namespace dtplan::change
