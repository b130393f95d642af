#pragma once

#include "pipelines/convert/conversion.h"
#include "pipelines/convert/statement.h"

// Why a task cannot be converted. The convert_ functions return null once they have filled in the conversion's columns,
// query and differences.
namespace dtplan::pipelines {

using Refusal = std::optional<std::string>;

Refusal convert_append(TaskStatement& statement, const Step& step, const Object& stream, Conversion& conversion);
Refusal convert_merge(TaskStatement& statement, const Step& step, const Object* stream, Conversion& conversion);

// Whether the statement has no grouping, DISTINCT, limit or set operator other than UNION ALL. Windows are allowed.
bool is_row_by_row(const TaskStatement& statement);

// The table's declared columns, for an INSERT with no column list.
std::vector<std::string> columns_of(const Object& table);

}  // namespace dtplan::pipelines
