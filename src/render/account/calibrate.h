#pragma once

#include <string>

#include "account/calibrate/calibrate.h"
#include "render/terminal.h"

namespace dtplan::render {

std::string calibrate_text(const account::Calibration& calibration, bool written, const Style& style);
std::string calibrate_json(const account::Calibration& calibration, bool written);

}  // namespace dtplan::render
