#include "change/fix/waiver.h"

#include <algorithm>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "base/text.h"
#include "project/files/paths.h"

namespace dtplan::change {
namespace {

// A comment changes a migration's checksum too.
bool takes_comments(const analysis::Compilation& compilation, const SourceFile& file) {
  const auto has_run = [&](const catalog::Action& action) {
    return action.position.applied && action.session.script->file == &file;
  };
  return project::extension_of(file.path()) == "sql" && std::ranges::none_of(compilation.catalog.actions(), has_run);
}

rewrite::Edit waiver_above(const Span& place, std::string_view rule) {
  const std::string_view text = place.file->text();
  const std::string_view line = place.file->line(place.file->position(place.begin).line);
  const auto start = static_cast<std::uint32_t>(line.data() - text.data());
  const std::string_view line_end = text.contains("\r\n") ? "\r\n" : text.contains('\r') ? "\r" : "\n";
  return {{place.file, start, start},
          fmt("{}-- dtplan: allow {}: TODO say why{}", line.substr(0, line.find_first_not_of(" \t")), rule, line_end)};
}

// Inside a template's tag the line is no comment, and the finding would go only because the template breaks. Before
// `{%-` the comment loses its line end, and would swallow the SQL that follows.
bool is_read_as_waiver(const analysis::Analysis& after, const rewrite::Edit& edit) {
  const auto is_it = [&](const sql::Directive& comment) {
    return comment.span && comment.span.file->path() == edit.span.file->path() &&
           comment.span.begin >= edit.span.begin && comment.span.begin < edit.span.begin + edit.text.size() &&
           trim(edit.text).ends_with(trim(comment.text));
  };
  return std::ranges::any_of(after.compilation->scripts, [&](const catalog::ParsedScript& script) {
    return !script.source->unrendered && std::ranges::any_of(script.parsed->directives, is_it);
  });
}

bool waives(const analysis::Analysis& analysis, const rewrite::Edit& edit, const Finding& finding) {
  const SourceFile& file = *edit.span.file;
  const analysis::Analysis after = analysis::trial(
      analysis, {.files = {{file.path(), rewrite::spliced(whole_file(file), {edit})}}, .prefer_sources = true});
  const auto count_in = [&](const analysis::Analysis& side) {
    return std::ranges::count_if(side.findings, [&](const Finding& other) {
      return other.rule == finding.rule && other.object == finding.object;
    });
  };
  return is_read_as_waiver(after, edit) && count_in(after) < count_in(analysis) &&
         after.coverage.failed == analysis.coverage.failed && after.coverage.analyzed == analysis.coverage.analyzed;
}

}  // namespace

std::optional<rewrite::Edit> waiver_for(const analysis::Analysis& analysis, const Finding& finding) {
  // An unreadable statement must be fixed, since a waiver would hide its other problems.
  if (finding.rule == "syntax-error" || finding.rule.starts_with("waiver-")) return std::nullopt;
  for (const Span& place : {finding.span, finding.statement}) {
    if (!place || !takes_comments(*analysis.compilation, *place.file)) continue;
    if (rewrite::Edit edit = waiver_above(place, finding.rule); waives(analysis, edit, finding)) return edit;
  }
  return std::nullopt;
}

}  // namespace dtplan::change
