#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The options that dtplan knows, for the rules that check them and the editor that offers them.
namespace dtplan::knowledge {

struct Option {
  enum class Takes : std::uint8_t { choice, anything, warehouse, other_syntax };

  std::string key;
  Takes takes = Takes::anything;
  std::vector<std::string> values;  // as SQL writes them: every allowed value for a `choice`, otherwise examples
  bool only_at_creation = false;
};

enum class OptionsOf : std::uint8_t { dynamic_table, task, stream, warehouse };

std::span<const Option> options_of(OptionsOf owner);
const Option* option_of(OptionsOf owner, std::string_view key);

// The option's allowed values, without quotes. The option must exist.
std::vector<std::string> choices_of(OptionsOf owner, std::string_view key);

// A key of dbt's `config`.
struct DbtSetting {
  std::string key;
  std::string option;               // the dynamic table's option that it becomes, if any
  std::vector<std::string> values;  // its values as Jinja writes them, when there is no `option`
};

std::span<const DbtSetting> dbt_settings();

}  // namespace dtplan::knowledge
