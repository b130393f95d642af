#include "change/fix/model_file.h"

#include <algorithm>

#include "base/text.h"
#include "change/fix/items.h"
#include "project/files/paths.h"
#include "project/templates/markers.h"

namespace dtplan::change {
namespace {

Span span_within(const SourceFile& file, std::string_view part) {
  const auto begin = static_cast<std::uint32_t>(part.data() - file.text().data());
  return {&file, begin, begin + static_cast<std::uint32_t>(part.size())};
}

// Splits a call's arguments. `text` starts at the opening bracket.
std::vector<std::string_view> call_arguments(std::string_view text) {
  std::vector<std::string_view> arguments;
  std::size_t start = 1;
  int depth = 0;
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (quote != 0) {
      i += c == '\\' ? 1 : 0;
      if (c == quote) quote = 0;
      continue;
    }
    if (c == '\'' || c == '"') quote = c;
    depth += std::string_view("([{").contains(c) ? 1 : std::string_view(")]}").contains(c) ? -1 : 0;
    if (depth > 1 || (depth == 1 && c != ',')) continue;
    if (const std::string_view argument = trim(text.substr(start, i - start)); !argument.empty())
      arguments.push_back(argument);
    start = i + 1;
    if (depth == 0) break;
  }
  return arguments;
}

// The arguments, if `text` starts with `{{ function(...) }}`. Otherwise empty.
std::vector<std::string_view> arguments_to(std::string_view function, std::string_view text) {
  const auto marker = project::marker_at(text);
  if (!marker || marker->kind != project::Marker::Kind::expression) return {};
  const std::string_view code = text.substr(0, marker->length);
  const std::size_t bracket = code.find('(');
  if (bracket == std::string_view::npos || !trim(marker->inside).starts_with(function) ||
      !trim(code.substr(0, bracket)).ends_with(function))
    return {};
  return call_arguments(code.substr(bracket));
}

std::string_view keyword_of(Span argument) { return trim(argument.text().substr(0, argument.text().find('='))); }

}  // namespace

ModelFile::ModelFile(const Definition& definition)
    : definition_(definition), file_(*definition.object.session.script->file) {
  const std::string_view text = file_.text();
  for (auto at = text.find("{{"); at != std::string_view::npos && arguments_.empty(); at = text.find("{{", at + 2)) {
    for (const std::string_view argument : arguments_to("config", text.substr(at)))
      arguments_.push_back(span_within(file_, argument));
  }
  const auto first_quote =
      arguments_.empty() ? std::string_view::npos : text.find_first_of("'\"", arguments_.front().begin);
  if (first_quote != std::string_view::npos) quote_ = text[first_quote];
}

std::string ModelFile::name_with(std::string_view suffix) const {
  return with_suffix(project::stem_of(file_.path()), suffix);
}

std::string ModelFile::path_of(std::string_view name) const {
  return std::filesystem::path(file_.path()).replace_filename(fmt("{}.sql", name));
}

Name ModelFile::relation_of(std::string_view name) const {
  return {definition_.object.name.database, definition_.object.name.schema, upper(name)};
}

std::string ModelFile::reference_to(std::string_view name) const {
  return fmt("{{{{ ref({0}{1}{0}) }}}}", quote_, name);
}

std::string ModelFile::config(std::string_view arguments, std::span<const std::string_view> keys,
                              bool keeps_them) const {
  std::vector<std::string> all = {std::string(arguments)};
  std::ranges::replace(all.front(), '\'', quote_);
  for (const Span argument : arguments_) {
    if (std::ranges::contains(keys, keyword_of(argument)) == keeps_them) all.emplace_back(argument.text());
  }
  return fmt("{{{{ config({}) }}}}", join(all, ", "));
}

std::string ModelFile::config_with_only(std::string_view arguments, std::span<const std::string_view> keys) const {
  return config(arguments, keys, true);
}

std::string ModelFile::config_without(std::string_view arguments, std::span<const std::string_view> keys) const {
  return config(arguments, keys, false);
}

std::vector<Edit> ModelFile::without_argument(std::string_view key) const {
  const auto found = std::ranges::find(arguments_, key, keyword_of);
  if (found == arguments_.end()) return {};
  if (found + 1 != arguments_.end()) return {{between(start_of(*found), *(found + 1)), ""}};
  return {{found == arguments_.begin() ? *found : between(*(found - 1), end_of(*found)), ""}};
}

std::optional<Edit> renamed_with_suffix(Span name, std::string_view suffix) {
  const std::string_view text = name.text();
  if (const auto arguments = arguments_to("ref", text); !arguments.empty()) {
    const std::string_view model = unquoted(arguments.back());
    if (model == arguments.back() || !std::ranges::all_of(model, is_word_part)) return std::nullopt;
    return Edit{span_within(*name.file, model), with_suffix(model, suffix)};
  }
  const std::string_view last = text.substr(masked(text).rfind('.') + 1);
  if (text.ends_with(')') || last.contains('&') || masked(last) != last) return std::nullopt;
  return Edit{span_within(*name.file, last), with_suffix(last, suffix)};
}

}  // namespace dtplan::change
