#pragma once

#include <string>

#include "account/verify/verify.h"
#include "render/terminal.h"

namespace dtplan::render {

std::string verify_text(const analysis::Analysis& analysis, const account::Verification& result, const Style& style);
std::string verify_json(const analysis::Analysis& analysis, const account::Verification& result);

}  // namespace dtplan::render
