#pragma once

#include "analysis/ddl/additions.h"
#include "pipelines/convert/conversion.h"

namespace dtplan::analysis::ddl {

// The statements that replace a task's target table with a dynamic table, keeping the user's own SQL text.
struct ConversionScript {
  std::string before_mode;
  std::string after_mode;
};

inline constexpr std::string_view unnamed_warehouse = "YOUR_WAREHOUSE";

// The error is a phrase that says why the task cannot be converted safely.
std::expected<ConversionScript, std::string> script_for(const pipelines::Conversion& conversion,
                                                        const pipelines::Dataflow& dataflow,
                                                        const resolve::Resolved& resolved, const Spelling& spelling,
                                                        const Additions& additions);

}  // namespace dtplan::analysis::ddl
