#include "analysis/completion/options.h"

#include "settings/units.h"

namespace dtplan::analysis::completion {
namespace {

using knowledge::Option;
using knowledge::OptionsOf;

// The values that the option accepts, written as SQL.
std::vector<std::string> values_of(const Compilation& compilation, OptionsOf owner, const Option& option,
                                   const Offers& offers) {
  std::vector<std::string> values;
  values.reserve(option.values.size());
  for (const std::string& value : option.values)
    values.push_back(value.starts_with('\'') ? value : offers.keyword(value));
  if (option.takes == Option::Takes::warehouse) {
    for (const std::string& name : warehouses_of(compilation)) values.push_back(offers.name(name));
  }
  if (owner != OptionsOf::dynamic_table && option.key.ends_with("_SIZE")) {
    const settings::Size largest = owner == OptionsOf::task ? settings::Size::x2large : settings::Size::x6large;
    for (int size = 0; size <= std::to_underlying(largest); ++size) {
      const std::string word(to_string(static_cast<settings::Size>(size)));
      values.push_back(owner == OptionsOf::task ? fmt("'{}'", word) : offers.keyword(word));
    }
  }
  std::erase(values, "");
  return values;
}

// The innermost call that is open at the end of some Jinja.
struct OpenCall {
  std::string_view function;
  std::vector<std::string_view> arguments;  // the last is being typed
  std::size_t start = 0;                    // the offset of the last argument
};

std::optional<OpenCall> open_call_in(std::string_view code) {
  std::vector<OpenCall> open;
  char quote = 0;
  for (std::size_t i = 0; i < code.size(); ++i) {
    const char c = code[i];
    if (quote) {
      if (c == quote) quote = 0;
    } else if (c == '\'' || c == '"') {
      quote = c;
    } else if (c == '(' || c == '[' || c == '{') {
      const std::string_view before = trim(code.substr(0, i));
      const auto name = std::ranges::find_if_not(before | std::views::reverse, is_word_part).base();
      open.push_back({.function = std::string_view(name, before.end()), .start = i + 1});
    } else if (!open.empty() && (c == ')' || c == ']' || c == '}')) {
      open.pop_back();
    } else if (!open.empty() && c == ',') {
      open.back().arguments.push_back(trim(code.substr(open.back().start, i - open.back().start)));
      open.back().start = i + 1;
    }
  }
  if (open.empty()) return std::nullopt;
  open.back().arguments.push_back(code.substr(open.back().start));
  return open.back();
}

void offer_dbt_keys(const OpenCall& call, Offers& offers) {
  for (const knowledge::DbtSetting& setting : knowledge::dbt_settings()) {
    const auto sets_it = [&](std::string_view given) {
      return given.contains('=') && project::word_at(given, 0) == setting.key;
    };
    if (std::ranges::none_of(call.arguments, sets_it))
      offers.add({Offer::Kind::option, setting.key, "", setting.option});
  }
}

}  // namespace

void offer_options(const Site& site, OptionsOf owner, Words words, bool is_alter, Offers& offers) {
  using enum TokenKind;
  const std::size_t at = index_of_cursor(words);
  if (word_at(words, at - 1).kind == EQ) {
    const std::string key = upper(word_at(words, at - 2).text);
    if (key == "FINALIZE" && !offers.quote()) return offer_objects(site, catalog::Kind::task, offers);
    const Option* option = option_of(owner, key == "LAG" ? "TARGET_LAG" : key);
    if (!option) return;
    for (const std::string& value : values_of(site.compilation, owner, *option, offers)) {
      const bool needs_quotes = offers.quote() == '\'' && !value.starts_with('\'');
      if (offers.quote() != '"' || value.starts_with('"'))
        offers.add({Offer::Kind::value, needs_quotes ? fmt("'{}'", value) : value, "", option->key});
    }
    return;
  }
  if (offers.quote() || !site.qualifier.empty() || (is_alter && index_of(words, {SET, UNSET}) > at)) return;
  for (const Option& option : options_of(owner)) {
    const bool is_given = std::ranges::any_of(words, [&](const Word& word) { return word.is(option.key); });
    if (is_given || option.takes == Option::Takes::other_syntax || (is_alter && option.only_at_creation)) continue;
    offers.add({Offer::Kind::option, offers.keyword(option.key), "",
                option.takes == Option::Takes::choice ? join(option.values, " | ") : ""});
  }
}

Completions complete_dbt_call(const Compilation& compilation, const Home& home, std::string_view expression,
                              Span cursor) {
  const auto call = open_call_in(expression);
  if (!call) return {};
  std::string_view typed = call->arguments.back();
  const std::size_t equals = call->function == "config" ? typed.find('=') : std::string_view::npos;
  const std::string_view key = equals == std::string_view::npos ? "" : trim(typed.substr(0, equals));
  typed.remove_prefix(equals + 1);
  while (!typed.empty() && is_space(typed.front())) typed.remove_prefix(1);
  Offers offers(typed, {});
  const char quote = offers.quote() ? offers.quote() : '\'';
  const auto add_string = [&](Offer::Kind kind, std::string_view text, std::string detail) {
    offers.add({kind, fmt("{0}{1}{0}", quote, text), "", std::move(detail)});
  };

  const project::ModelNames none;
  const project::ModelNames& names = home.dbt() ? *home.dbt() : none;
  if (call->function == "ref") {
    for (const auto& model : names.models) {
      if (model.is_default && !home.is_file(model.file)) add_string(Offer::Kind::table, model.name, model.materialized);
    }
  } else if (call->function == "source") {
    for (const auto& [source, relation] : names.sources) {
      if (call->arguments.size() == 1) add_string(Offer::Kind::container, source.first, "source");
      if (call->arguments.size() == 2 && unquoted(call->arguments.front()) == source.first)
        add_string(Offer::Kind::table, source.second, relation);
    }
  } else if (call->function == "config" && key.empty() && !offers.quote()) {
    offer_dbt_keys(*call, offers);
  }
  for (const knowledge::DbtSetting& setting : knowledge::dbt_settings()) {
    if (setting.key != key) continue;
    const Option* option = option_of(OptionsOf::dynamic_table, setting.option);
    for (const std::string& value :
         option ? values_of(compilation, OptionsOf::dynamic_table, *option, offers) : setting.values) {
      if (option || value.starts_with('\'')) {
        if (!value.starts_with('"')) add_string(Offer::Kind::value, unquoted(value), setting.key);
      } else if (!offers.quote()) {
        offers.add({Offer::Kind::value, value, "", setting.key});
      }
    }
  }

  // Also replace the rest of the word, and the closing quote that the editor added.
  const std::string_view text = cursor.file->text();
  cursor.begin -= static_cast<std::uint32_t>(typed.size());
  while (!typed.empty() && cursor.end < text.size() && is_word_part(text[cursor.end])) ++cursor.end;
  if (offers.quote() && text.substr(cursor.end).starts_with(quote)) ++cursor.end;
  return std::move(offers).finish(cursor);
}

}  // namespace dtplan::analysis::completion
