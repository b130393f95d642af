#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "settings/settings.h"

namespace dtplan::settings {

inline constexpr std::string_view calibration_file_name = "dtplan.calibration.toml";
inline constexpr int calibration_version = 1;

// Applies what `dtplan calibrate` measured. Keys in dtplan.toml override it. Does nothing if the folder has no
// calibration file. Throws Error.
void apply_calibration(const std::filesystem::path& folder, Settings& settings);

// The same for a file's text.
void apply_calibration(std::string_view text, const std::filesystem::path& file, Settings& settings);

}  // namespace dtplan::settings
