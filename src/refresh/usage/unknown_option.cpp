#include <algorithm>

#include "base/placeholder.h"
#include "knowledge/options.h"
#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

const std::vector<std::string>& known_options() {
  static const std::vector<std::string> options(
      std::from_range,
      knowledge::options_of(knowledge::OptionsOf::dynamic_table) | std::views::transform(&knowledge::Option::key));
  return options;
}

}  // namespace

void unknown_option(const Usage& usage) {
  for (const catalog::Object* object : usage.catalog.objects()) {
    if (!usage.table(object)) continue;
    const auto note = [&](const std::string& word, Span span) {
      const auto near = nearest(word, known_options());
      usage.report(Severity::note, unknown, *object, span,
                   fmt("`{}` is not an option that dtplan knows, so it was ignored{}", word,
                       near.empty() ? "" : fmt("; did you mean {}?", near.front())));
    };
    for (const auto& [key, option] : object->options) {
      if (!std::ranges::contains(known_options(), key)) note(key, option.span);
    }
    for (const ast::Identifier& flag : object->written->properties.flags) {
      if (flag.name != "REQUIRE" && flag.name != "USER" && !has_placeholder(flag.name)) note(flag.name, flag.span);
    }
  }
}

}  // namespace dtplan::refresh
