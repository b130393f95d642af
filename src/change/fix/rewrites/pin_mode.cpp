#include <algorithm>

#include "base/text.h"
#include "change/fix/rewrite.h"

// Sets ("pins") REFRESH_MODE on a table that could be incremental, but for which AUTO chooses FULL.
namespace dtplan::change {
namespace {

Span part_of(Span span, std::size_t begin, std::size_t length) {
  return {span.file, span.begin + static_cast<std::uint32_t>(begin),
          span.begin + static_cast<std::uint32_t>(begin + length)};
}

std::optional<Edit> pin_in_sql(const Definition& definition, std::string_view mode) {
  if (const ast::Option* stated = definition.object.option("REFRESH_MODE")) {
    const auto at = upper(stated->span.text()).rfind("AUTO");
    if (at == std::string::npos || masked(stated->span.text()) != stated->span.text()) return std::nullopt;
    const Span value = part_of(stated->span, at, 4);
    return Edit{value, value.text() == "auto" ? lower(mode) : std::string(mode)};
  }
  const auto& options = definition.object.written->properties.options;
  auto anchor = std::ranges::find(options, "WAREHOUSE", &ast::Option::key);
  if (anchor == options.end()) anchor = options.begin();
  if (anchor == options.end() || !upper(anchor->span.text()).starts_with(anchor->key)) return std::nullopt;

  const std::string_view model = anchor->span.text();
  std::string option = fmt("REFRESH_MODE{}{}", model.contains(" =") ? " = " : "=", mode);
  if (model.front() == lower(model.front())) option = lower(option);
  // If the neighbouring option has its own line, put the new option on the next line, after any trailing comment.
  const Span next = definition.code.span_of(definition.code.after(anchor->span));
  const Span gap = between(anchor->span, next);
  const auto last_line_end = gap.text().find_last_of("\r\n");
  const bool stands_alone = last_line_end != std::string_view::npos && trim(gap.text().substr(last_line_end)).empty() &&
                            between(definition.code.span_of(definition.code.before(anchor->span)), anchor->span)
                                    .text()
                                    .find_first_of("\r\n") != std::string_view::npos;
  if (!stands_alone) return Edit{end_of(anchor->span), ' ' + option};
  const bool is_pair = last_line_end > 0 && gap.text().substr(last_line_end - 1, 2) == "\r\n";
  return Edit{part_of(gap, last_line_end - (is_pair ? 1 : 0), 0), definition.code.line_break(anchor->span) + option};
}

// Edits the model's own config(), which overrides dbt_project.yml and the model's YAML file.
std::optional<Edit> pin_in_model(const Definition& definition) {
  const SourceFile& file = *definition.object.session.script->file;
  const Span all = whole_file(file);
  const std::string_view text = file.text();
  if (const auto key = text.find("refresh_mode");
      key != std::string_view::npos && definition.object.option("REFRESH_MODE")) {
    const auto value = text.find_first_not_of("\"'=: \t", key + std::string_view("refresh_mode").size());
    if (value == std::string_view::npos || !equal_ignoring_case(text.substr(value, 4), "auto")) return std::nullopt;
    return Edit{part_of(all, value, 4), "INCREMENTAL"};
  }
  for (auto at = text.find("config("); at != std::string_view::npos; at = text.find("config(", at + 1)) {
    const auto first = text.find_first_not_of(" \t\r\n", at + 7);
    const std::string_view opening = trim(text.substr(0, at));
    if (first == std::string_view::npos || !is_letter(text[first]) ||
        !(opening.ends_with("{{") || opening.ends_with("{{-")))
      continue;
    const std::string_view gap = text.substr(at + 7, first - at - 7);
    const auto quote = text.find_first_of("'\"", first);
    const char mark = quote == std::string_view::npos ? '\'' : text[quote];
    const bool is_spaced = text.substr(first, text.find('=', first) - first).ends_with(' ');
    return Edit{part_of(all, first, 0),
                fmt("refresh_mode{0}{1}INCREMENTAL{1},{2}", is_spaced ? " = " : "=", mark, gap.empty() ? " " : gap)};
  }
  const std::string line_end = definition.code.line_break(all);
  return Edit{start_of(all),
              "{{ config(refresh_mode='INCREMENTAL') }}" + line_end.substr(0, line_end.find_first_of(" \t"))};
}

}  // namespace

Proposal pin_mode(const Definition& definition) {
  // dbt's adapter does not know ADAPTIVE.
  const bool in_dbt = deployment_of(definition.object) == project::Deployment::dbt;
  const std::string_view mode = in_dbt ? "INCREMENTAL" : "ADAPTIVE";
  const bool is_model_file =
      in_dbt && !definition.object.statement.text().starts_with(definition.object.written->head_text);
  Proposal proposal{.summary = fmt("set REFRESH_MODE = {}", mode)};
  if (const auto edit = is_model_file ? pin_in_model(definition) : pin_in_sql(definition, mode)) proposal.add(*edit);
  return proposal;
}

}  // namespace dtplan::change
