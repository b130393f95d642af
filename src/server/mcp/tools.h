#pragma once

#include "server/mcp/sandbox.h"
#include "server/rpc/message.h"

namespace dtplan::server::mcp {

Json tool_descriptions();

// A tool's failure is returned as a result with `isError`, for the agent to read. Throws Refusal only when there is no
// such tool.
Json call_tool(Sandbox& sandbox, const Json& params);

}  // namespace dtplan::server::mcp
