#include "account/alerts/ledger.h"

#include <nlohmann/json.hpp>

#include "base/encoding.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "calendar/timestamp.h"

namespace dtplan::account {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr int version = 1;

}  // namespace

Ledger load_ledger(const std::filesystem::path& file) {
  if (std::error_code ignored; !std::filesystem::exists(file, ignored)) return {};
  const std::string text = decode_file(read_file(file), file.string());
  if (trim(text).empty()) return {};
  const auto refusal = [&] {
    return Error(fmt("{} is not a state file of version {}; move or delete it to start with an empty state",
                     file.string(), version));
  };
  try {
    // Not ordered_json, which copies nested values recursively as it grows.
    const auto document = nlohmann::json::parse(text);
    if (document.at("dtplan_state") != version) throw refusal();
    Ledger ledger;
    for (const nlohmann::json& entry : document.at("announced")) {
      const auto field = [&](const char* key) { return entry.at(key).get<std::string>(); };
      const auto check = parse_check(field("check"));
      const auto since = calendar::parse_timestamp(field("since"));
      if (!check || !since) throw refusal();
      ledger[{field("destination"), *check, {field("database"), field("schema"), field("name")}}] = since->time;
    }
    return ledger;
  } catch (const OrderedJson::exception&) {
    throw refusal();
  }
}

void save_ledger(const std::filesystem::path& file, const Ledger& ledger) {
  OrderedJson announced = OrderedJson::array();
  for (const auto& [announcement, since] : ledger) {
    announced.push_back({{"destination", announcement.destination},
                         {"check", to_string(announcement.check)},
                         {"database", announcement.name.database},
                         {"schema", announcement.name.schema},
                         {"name", announcement.name.object},
                         {"since", calendar::iso_text(since)}});
  }
  const OrderedJson document = {{"dtplan_state", version}, {"announced", std::move(announced)}};
  write_file_atomically(file, document.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + '\n');
}

}  // namespace dtplan::account
