#include "render/starter_settings.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/text.h"
#include "cost/assumptions.h"
#include "cost/rounding.h"
#include "render/terminal.h"
#include "settings/units.h"

namespace dtplan::render {
namespace {

constexpr std::string_view introduction =
    "# Settings for dtplan. Remove the `#` before a heading and the lines that you can fill in.\n"
    "# The values shown are examples. Everything is optional.\n"
    "version = 1\n";

std::string_view meaning_of(std::string_view key) {
  static const std::map<std::string_view, std::string_view> all = {
      {"runs_every", "How often dbt runs, or the scripts are deployed"},
      {"loads_every", R"(How often new data arrives: a duration, "continuous" or "never")"},
      {"rows", "The size of a source"},
      {"append_only", "Whether rows are only ever inserted"},
      {"size", "As SHOW WAREHOUSES has it"},
      {"auto_suspend", "In seconds, as SHOW WAREHOUSES has it"},
      {"generation", "1 or 2, as SHOW WAREHOUSES has it"},
      {"refreshed_every", "How often an orchestrator refreshes a table"},
      {"refresh_seconds", "The warehouse time of a refresh with data, which `dtplan calibrate` measures"},
      {"run_seconds", "The time of a run, as TASK_HISTORY has it"},
      {"suspend_poll_seconds",
       "How long a warehouse keeps running after its AUTO_SUSPEND, which `dtplan calibrate` measures"},
      {"cloud_credits_per_tick", "The cloud services of a refresh or a run, as QUERY_HISTORY has them"},
  };
  return all.at(key);
}

std::string toml_key(std::string_view name) {
  if (std::ranges::all_of(name, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; }))
    return std::string(name);
  return '"' + std::string(name) + '"';
}

std::string variables(std::span<const analysis::UnsetVariable> unset) {
  std::string lines;
  for (const analysis::UnsetVariable& variable : unset) {
    lines += fmt("# {} = \"\"  # {}\n", toml_key(variable.name),
                 variable.decides_condition ? "decides a condition" : fmt("used {}", counted(variable.uses, "time")));
  }
  if (lines.empty()) return {};
  return "\n# Variables with no value. Set these first, because they change the names below.\n# [variables]\n" + lines;
}

std::string starter_value(const std::string& text) {
  if (settings::parse_number(text) || text == "true" || text == "false") return text;
  return '"' + text + '"';
}

std::string starter_range(const analysis::TotalBill& bill) {
  const cost::Range& dollars = bill.dollars;
  std::string text = fmt("{} to {}", cost::rounded_money(dollars.low), cost::rounded_money(dollars.high));
  if (dollars.low > 0) text += fmt(", a factor of {}", cost::rounded(dollars.high / dollars.low));
  return bill.unpriced > 0 ? fmt("{}, leaving out {}", text, counted(bill.unpriced, "table")) : text;
}

std::string question_lines(const analysis::Question& question) {
  const analysis::Unknown& unknown = question.unknown;
  std::string text = fmt("#   {}.\n", meaning_of(unknown.key));
  if (const auto& covers = unknown.covers; covers.size() > 1) {
    text += fmt("#   It is a guess for {} {}, of which `{}` matters most.\n", covers.size(), unknown.section,
                printable(covers.front()));
  }
  return text +
         fmt("# {} = {}  # then {}\n", unknown.key, starter_value(unknown.example), starter_range(question.after));
}

std::string target_lines(std::span<const analysis::TargetBill> targets) {
  if (targets.empty()) return {};
  std::string text = "#   The target to plan for. Choose it first, since it may change the names and figures here.\n";
  for (const analysis::TargetBill& target : targets)
    text += fmt("#   - {}{}\n", printable(target.name), target.bill ? ": " + starter_range(*target.bill) : "");
  std::string name;
  for (const char c : printable(targets.front().name)) name.append(c == '"' || c == '\\' ? 1 : 0, '\\').push_back(c);
  return text + fmt("# target = \"{}\"\n", name);
}

std::string name_lines(const model::Pipeline& pipeline) {
  std::string text;
  const auto any_table = [&](auto test) { return std::ranges::any_of(pipeline.tables, test); };
  if (any_table([](const auto& table) { return table.name.database.empty(); }))
    text += "# database = \"ANALYTICS\"  # for names that have none\n";
  if (any_table([](const auto& table) { return table.name.schema.empty(); })) text += "# schema = \"PUBLIC\"\n";
  return text;
}

// TOML allows [project] only once, so if a question already has that heading, the lines `of_project` go under it.
std::string questions_text(const analysis::Questions& questions, const std::string& of_project) {
  const bool asks_of_project = std::ranges::any_of(
      questions.asked, [](const analysis::Question& question) { return question.unknown.section == "project"; });
  std::string text = asks_of_project || of_project.empty() ? "" : "\n# [project]\n" + of_project;
  if (questions.before.dollars.high <= 0 && questions.asked.empty()) return text;
  text += fmt("\n# A month now costs {}.\n", starter_range(questions.before));
  if (questions.asked.empty()) return text + "# No single setting would narrow that range much.\n";
  text +=
      "# These settings narrow that range most. Beside each is the range that you would get\n# with its example value "
      "and those of the settings above it.\n";
  if (std::ranges::any_of(questions.asked, [](const auto& question) { return question.unknown.covers.size() > 1; }))
    text += "# A `*` matches many names. To set one object differently, give it a heading of its own.\n";
  std::string last_heading;
  bool is_deployed = false;
  for (const analysis::Question& question : questions.asked) {
    const analysis::Unknown& unknown = question.unknown;
    const std::string heading =
        unknown.name.empty() ? fmt("[{}]", unknown.section) : cost::settings_heading(unknown.section, unknown.name);
    if (unknown.needs_deployment && !std::exchange(is_deployed, true))
      text += "\n# The rest can be measured once the pipeline runs.\n";
    if (std::exchange(last_heading, heading) != heading) text += fmt("\n# {}\n", printable(heading));
    text += question_lines(question) + (unknown.section == "project" ? of_project : "");
  }
  return text;
}

}  // namespace

std::string starter_settings(const analysis::Analysis& analysis, std::span<const analysis::UnsetVariable> unset,
                             const analysis::Questions& questions) {
  return std::string(introduction) + variables(unset) +
         questions_text(questions, target_lines(questions.targets) + name_lines(analysis.pipeline)) +
         (analysis.settings.account.credit_price
              ? ""
              : fmt("\n# [account]\n# credit_price = {:.2f}  # your contract's, in dollars\n",
                    analysis.evaluation.inputs.credit_price()));
}

}  // namespace dtplan::render
