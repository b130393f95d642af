#pragma once

#include <istream>

#include "analysis/analysis.h"
#include "server/rpc/message.h"

namespace dtplan::server::mcp {

// Answers one message at a time, until the input ends. Throws Error if the request's path is not a folder.
void serve(const analysis::Request& request, std::istream& input, const Send& send);

}  // namespace dtplan::server::mcp
