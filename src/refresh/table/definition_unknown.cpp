#include "base/placeholder.h"
#include "refresh/rule.h"

namespace dtplan::refresh {

void definition_unknown(const Table& table, Report report) {
  const auto add = [&](Span span, std::string message) -> model::Reason& {
    return report.add(model::Obstacle::unknown, span, std::move(message), unknown);
  };
  for (const Reached& reached : table.reached) {
    if (const auto& guess = reached.object->session.script->guess)
      report.doubt(guess->span, "a template's condition is not known, so it was " + guess->text).via =
          table.trail(reached);
    const std::optional<Label>& why = reached.object->unreadable;
    if (!why || reached.object->definition->has_syntax_error) continue;
    const std::string whose =
        reached.object == &table.object
            ? "its definition"
            : fmt("the {} `{}`", catalog::to_string(reached.object->kind), reached.object->name.text());
    add(why->span, fmt("{} could not be read: {}", whose, why->text)).via = table.trail(reached);
  }
  if (has_placeholder(table.model.declared_mode_written))
    add(table.model.mode_span, "its REFRESH_MODE is a placeholder with no value");
  for (const ast::Identifier& flag : table.object.written->properties.flags) {
    if (has_placeholder(flag.name)) add(flag.span, "its options include a placeholder with no value");
  }
}

}  // namespace dtplan::refresh
