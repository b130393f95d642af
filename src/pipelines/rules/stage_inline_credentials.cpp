#include "pipelines/rule.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

// Real keys and tokens are long and random. A dummy is short, plain words, repetitive, or has a mark such as "YOUR".
bool is_dummy(std::string_view value) {
  constexpr std::size_t shortest_secret = 16;
  constexpr std::size_t fewest_characters = 8;
  constexpr std::array marks = {"YOUR",   "EXAMPLE", "PLACEHOLDER", "DUMMY", "CHANGEME", "REPLACE", "REDACTED",
                                "SAMPLE", "INSERT",  "SECRET",      "XXXX",  "***",      "...",     "<",
                                "[",      " ",       "_HERE",       "-HERE", "FAKE",     "TODO"};
  // Of a SAS token, only the signature is secret.
  if (const auto at = value.find("sig="); at != std::string_view::npos) {
    value.remove_prefix(at + 4);
    value = value.substr(0, value.find('&'));
  }
  const std::string capitals = upper(value);
  const bool is_phrase = std::ranges::all_of(value, [](char c) { return is_letter(c) || c == '_' || c == '-'; }) &&
                         (value == capitals || value == lower(value));
  return value.size() < shortest_secret || std::set(value.begin(), value.end()).size() < fewest_characters ||
         is_phrase || std::ranges::any_of(marks, [&](const char* mark) { return capitals.contains(mark); });
}

// The finding points at the option's name, so that the secret itself is never printed.
void find_secrets(const Check& check, const Object& about, Span statement, std::span<const ast::Option> options) {
  constexpr std::array secrets = {"AWS_SECRET_KEY", "AWS_TOKEN", "AZURE_SAS_TOKEN", "MASTER_KEY"};
  for (const ast::Option& outer : options) {
    std::vector<ast::Option> given = sql::nested_options(outer);
    given.push_back(outer);
    for (const ast::Option& option : given) {
      if (!std::ranges::contains(secrets, option.key) || option.value.empty() || !option.computed.empty()) continue;
      // Skip a value that comes from a template variable: it is not in the repository, even when --var supplies it.
      const std::string_view written = option.span.text();
      if (has_placeholder(option.value) || (!written.contains(option.value) && !written.contains('\\'))) continue;
      Span key = option.span;
      if (const auto at = upper(written).find(option.key); at != std::string::npos) {
        key.begin += static_cast<std::uint32_t>(at);
        key.end = key.begin + static_cast<std::uint32_t>(option.key.size());
      }
      if (is_dummy(option.value)) {
        check
            .note(likely, about, key,
                  fmt("{} looks like a dummy; a real one must not be written into the SQL", option.key))
            .statement = statement;
        continue;
      }
      check
          .warning(certain, about, key,
                   fmt("{} is written into the SQL, where everyone who reads the repository has it", option.key))
          .statement = statement;
    }
  }
}

}  // namespace

// An applied migration is reported too: the secret is there, and can still be revoked.
void stage_inline_credentials(const Check& check) {
  for (const Action& change : check.catalog.actions()) {
    if (change.kind == Kind::stage && change.object)
      find_secrets(check, *change.object, change.statement->span, change.options());
  }
  for (const Run& run : check.dataflow.runs) {
    for (const Step& step : run.steps) {
      const auto* define = step.statement->as<ast::Define>();
      if (!define && (!step.dml || step.dml->options.empty())) continue;
      const Object outside{.name = {.object = "COPY"}, .session = *run.session};
      find_secrets(check, step.targets.empty() ? outside : *step.targets.front().object, step.statement->span,
                   define ? define->options : step.dml->options);
    }
  }
}

}  // namespace dtplan::pipelines
