#include "render/change/fixes.h"

#include <ranges>
#include "base/secrets.h"
#include "base/text.h"
#include "render/snippet.h"

namespace dtplan::render {
namespace {

using Delivery = change::Fix::Delivery;

std::string sql_text(std::string_view sql, std::string_view margin) {
  const SourceFile file("", std::string(sql));
  std::string text;
  for (int line = 1; line <= file.position(static_cast<std::uint32_t>(sql.size())).line; ++line) {
    const std::string shown = printable(without_secrets(file.line(line)));
    text += fmt("{}{}\n", shown.empty() ? "" : margin, shown);
  }
  return text;
}

std::string place_of(const change::Fix& fix) {
  return fix.delivery == Delivery::in_place ? describe(fix.span) : fix.file->path();
}

std::string advice(const change::Fix& fix) {
  switch (fix.delivery) {
    case Delivery::in_place:
      return fmt("`dtplan check --fix{}` writes this to {}", fix.safe ? "" : " --unsafe", fix.file->path());
    case Delivery::migration: return fmt("{} runs only once, so the change needs a new migration", fix.file->path());
    case Delivery::by_hand:
      return fmt("this SQL is generated from {}, which has to be changed by hand", fix.file->path());
  }
  return {};
}

}  // namespace

std::string fix_note(const change::Fix& fix, std::string_view verb, const Style& style) {
  if (fix.summaries.empty()) return {};  // this edit only supports another fix, which has the note
  std::string text = fmt("{} {}\n", style.paint(Tone::good, verb),
                         printable(fmt("{}: `{}`: {}", place_of(fix), fix.object, join(fix.summaries, ", then "))));
  for (const std::string& caveat : fix.caveats) text += footnote("catch", caveat, style);
  return text;
}

std::string unread_stamps_text(const change::Fixes& fixes) {
  constexpr std::size_t most_named = 3;
  const auto& tables = fixes.unread_stamps;
  if (tables.empty()) return {};
  std::vector<std::string> stamps;
  for (const auto& [table, columns] : tables | std::views::take(most_named))
    stamps.push_back(fmt("{} of `{}`", join(columns, " and "), table.text()));
  if (tables.size() > most_named) stamps.push_back(fmt("the stamps of {} more", tables.size() - most_named));
  return fmt(
      "Nothing in the project reads {}. `dtplan unblock --drop-stamps` deletes {} instead, so that {} incremental "
      "under {} own name, with no view.",
      join(stamps, ", or "), tables.size() == 1 && tables.front().columns.size() == 1 ? "it" : "them",
      tables.size() == 1 ? "1 table is" : fmt("{} tables are", tables.size()), tables.size() == 1 ? "its" : "their");
}

std::string declined_fixes_text(std::span<const Finding> findings) {
  std::string text;
  for (const Finding& finding : findings) {
    if (!finding.no_fix.empty())
      text += printable(fmt("no fix: {}: `{}`: {}", describe(finding.span), finding.object, finding.no_fix)) + '\n';
  }
  return text;
}

std::string unwritten_fixes_text(std::span<const change::Step> steps, const Style& style) {
  std::string text;
  for (const change::Fix* each : steps | std::views::transform(&change::Step::fixes) | std::views::join) {
    const change::Fix& fix = *each;
    if (fix.delivery == Delivery::in_place) continue;
    // The same migration runs in every environment, so it names no database.
    const auto name = fix.delivery == Delivery::migration ? parse_name(fix.object) : std::nullopt;
    std::vector<std::string> remarks = {
        fmt("To fix {}: {}", name ? quote_identifier(name->object) : fix.object, join(fix.summaries, ", then "))};
    remarks.append_range(fix.caveats);
    remarks.push_back(advice(fix));
    for (const std::string& remark : remarks) text += style.paint(Tone::faint, "-- " + printable(remark)) + '\n';
    text += sql_text(fix.sql, "") + '\n';
  }
  return text;
}

std::string rewritten_sql_text(std::span<const change::Fix> fixes, const Style& style) {
  std::string text = fixes.empty() ? "" : style.paint(Tone::strong, "The rewritten SQL") + "\n\n";
  for (const change::Fix& fix : fixes) {
    text +=
        fmt("  {}\n\n{}\n",
            wrapped(printable(fmt("`{}`: {}", fix.object,
                                  fix.summaries.empty() ? "in " + fix.file->path() : join(fix.summaries, ", then "))),
                    2),
            sql_text(fix.sql, "    "));
    for (const std::string& caveat : fix.caveats) text += footnote("catch", caveat, style);
    text += footnote("apply", advice(fix), style) + '\n';
  }
  return text;
}

}  // namespace dtplan::render
