#include "settings/calibration.h"

#include <algorithm>

#include "base/encoding.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "settings/keys.h"

namespace dtplan::settings {
namespace {

template <typename Section>
void lay_under(std::vector<Section> measured, std::vector<Section>& given) {
  for (Section& section : measured) section.calibrated = true;
  given.insert(given.begin(), measured.begin(), measured.end());
}

Settings read_measurements(std::string_view text, const std::string& shown) {
  const std::vector<Entry> entries = read_toml(text, shown);
  const bool is_known = std::ranges::any_of(entries, [](const Entry& entry) {
    return entry.path.front() == "calibration_version" && parse_number(entry.value) == calibration_version;
  });
  if (!is_known) throw Error(fmt("{} does not have calibration_version {}", shown, calibration_version));

  Settings measured;
  for (const Entry& entry : entries) {
    const std::string& section = entry.path.front();
    if (section == "calibration_version") continue;
    if (section != "model" && section != "tables" && section != "sources" && section != "warehouses") {
      throw Error(fmt("{}: `{}` does not belong in a calibration file", entry.place, section));
    }
    if (section == "tables" && entry.path.back() == "measured_every") {
      const double interval = entry.positive_amount();
      measured.tables.push_back(table_named_by(entry));
      measured.tables.back().anchor = Anchor{.interval_seconds = interval, .spacing_seconds = interval};
    } else if (section == "sources" && entry.path.back() == "loads_at_least_every") {
      measured.sources.push_back(
          {.name = table_named_by(entry).name, .loads_at_least_every_seconds = entry.interval()});
    } else {
      apply(entry, measured);
    }
  }
  return measured;
}

}  // namespace

void apply_calibration(std::string_view text, const std::filesystem::path& file, Settings& settings) {
  Settings measured;
  try {
    measured = read_measurements(text, file.generic_string());
  } catch (const Error& error) {
    throw Error(fmt("{}; delete the file, and run `dtplan calibrate` again", error.what()));
  }
  lay_under(std::move(measured.tables), settings.tables);
  lay_under(std::move(measured.sources), settings.sources);
  lay_under(std::move(measured.warehouses), settings.warehouses);
  for (const auto member : {&Model::suspend_poll_seconds, &Model::dispatch_seconds, &Model::compile_seconds}) {
    if (!(settings.model.*member)) settings.model.*member = measured.model.*member;
  }
  settings.calibration = file;
}

void apply_calibration(const std::filesystem::path& folder, Settings& settings) {
  const std::filesystem::path file = (folder / calibration_file_name).lexically_normal();
  if (is_there(file)) apply_calibration(decode_file(read_file(file), file.string()), file, settings);
}

}  // namespace dtplan::settings
