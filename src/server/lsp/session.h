#pragma once

#include <istream>

#include "analysis/analysis.h"
#include "server/rpc/message.h"

namespace dtplan::server::lsp {

// Serves one editor until it says `exit` or the input ends. Each folder is analysed with the request's options, and the
// first becomes the working directory. Returns false if the editor left without `shutdown`.
bool serve(const analysis::Request& request, std::istream& input, const Send& write);

}  // namespace dtplan::server::lsp
