// Jinja's lexer, parser and renderer. The template can include and import itself.
#include "base/encoding.h"
#include "base/parallel.h"
#include "jinja/renderer.h"
#include "support/target.h"

void dtplan::fuzz::exercise(std::string_view input) {
  const SourceFile file("template.sql", decode_text(std::string(input)));
  with_deep_stack([&] {
    try {
      const jinja::Template parsed = jinja::parse_template(MappedText(file));
      jinja::Renderer renderer({.load = [&](std::string_view name) { return name == "self" ? &parsed : nullptr; }});
      const MappedText rendered = renderer.render(parsed);
      require_valid(rendered.span(0, rendered.text().size()));
      require_valid(rendered.span(rendered.text().size() / 2, rendered.text().size()));
    } catch (const jinja::Error& error) {
      require_valid(error.span);
    }
  });
}
