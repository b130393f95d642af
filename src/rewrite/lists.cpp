#include "rewrite/lists.h"

#include <algorithm>

namespace dtplan::rewrite {
namespace {

bool has_line_end(Span span) { return span.text().find_first_of("\r\n") != std::string_view::npos; }

// From the end of `span` to the end of its line. It asks the file's index, since a whole list may be on one line.
Span rest_of_line(Span span) {
  const std::string_view line = span.file->line(span.file->position(span.end).line);
  const auto end = static_cast<std::uint32_t>(line.data() + line.size() - span.file->text().data());
  return {span.file, span.end, std::max(span.end, end)};
}

// The line break and indentation before `span`. Empty if `span` is not first on its line.
Span lead_of_line(Span span) {
  const std::string_view before = span.file->text().substr(0, span.begin);
  const std::size_t end = before.find_last_not_of(" \t");
  if (end == std::string_view::npos || (before[end] != '\n' && before[end] != '\r')) return {};
  return {span.file, static_cast<std::uint32_t>(end - (before.substr(0, end + 1).ends_with("\r\n") ? 1 : 0)),
          span.begin};
}

bool is_line_comment(std::string_view text) { return text.starts_with("--") || text.starts_with("//"); }

bool ends_line(Span span) {
  const std::string_view rest = trim(rest_of_line(span).text());
  return rest.empty() || is_line_comment(rest);
}

}  // namespace

List::List(const Code& code, std::vector<Span> items) : code_(code), items_(std::move(items)) {
  commas_lead_ = items_.size() > 1 && comma_after(0) && lead_of_line(comma_after(0));
}

bool List::has_own_lines() const {
  return items_.size() > 1 ? has_line_end(between(items_[0], items_[1])) : static_cast<bool>(lead_of_line(items_[0]));
}

Span List::comma_after(std::size_t index) const {
  const sql::Token& next = code_.after(items_[index]);
  return next.kind == sql::TokenKind::COMMA ? code_.span_of(next) : Span{};
}

std::string List::comment_beside(std::size_t index) const {
  const Span comma = commas_lead_ ? Span{} : comma_after(index);
  const std::string_view rest = trim(rest_of_line(comma ? comma : items_[index]).text());
  return is_line_comment(rest) ? std::string(rest) : "";
}

bool List::takes_heading(std::size_t index, const std::vector<bool>& removed) const {
  const auto has_lines_above = [&](std::size_t i) {
    return std::ranges::count(between(i > 0 ? items_[i - 1] : code_.span_of(code_.before(items_[i])), items_[i]).text(),
                              '\n') > 1;
  };
  if (!has_lines_above(index)) return false;
  for (++index; index < items_.size() && !has_lines_above(index); ++index) {
    if (!removed[index]) return false;
  }
  return true;
}

std::vector<std::string> List::heading(std::size_t index, const std::vector<bool>& removed) const {
  const Span item = commas_lead_ && index > 0 ? cover(comma_after(index - 1), items_[index]) : items_[index];
  const Span previous = rest_of_line(code_.span_of(code_.before(item)));
  std::vector<std::string> lines;
  if (previous.end >= item.begin || !takes_heading(index, removed) || between(previous, item).text().contains("*/"))
    return lines;
  for (const std::string_view line : split(between(previous, item).text(), '\n')) {
    if (is_line_comment(trim(line))) lines.emplace_back(trim(line));
  }
  return lines;
}

// Widens `span` to whole lines if nothing else is on them, and otherwise to the blanks on one side.
Span List::with_its_lines(Span span, bool takes_heading) const {
  if (!lead_of_line(span) || !ends_line(span)) {
    const bool is_last_on_line = ends_line(span) || code_.tokens(span).back().kind != sql::TokenKind::COMMA;
    const std::string_view text = span.file->text();
    if (ends_line(span)) span.end = rest_of_line(span).end;
    while (ends_line(span) && text[span.begin - 1] == ' ') --span.begin;
    while (!is_last_on_line && text[span.end] == ' ') ++span.end;
    return span;
  }
  span = cover(lead_of_line(span), rest_of_line(span));
  const Span previous = rest_of_line(code_.span_of(code_.before(span)));
  if (takes_heading && previous.end < span.begin && !between(previous, span).text().contains("*/") &&
      !between(previous, span).text().contains("#}"))
    span.begin = previous.end;
  return span;
}

void List::append(std::size_t last, std::span<const std::string> added, std::vector<Edit>& edits) const {
  const Span item = items_[last];
  const Span comma = comma_after(last);
  const Span end = comma && !commas_lead_ ? comma : item;
  if (!has_own_lines() || !ends_line(end)) return edits.push_back({end_of(item), ", " + join(added, ", ")});
  const Span first_comma = commas_lead_ ? comma_after(0) : Span{};
  const std::string line = commas_lead_ ? code_.line_break(first_comma) + ", " : code_.line_break(item);
  if (!commas_lead_) edits.push_back({end_of(item), ","});
  edits.push_back({end_of(rest_of_line(end)), line + join(added, (commas_lead_ ? "" : ",") + line)});
}

std::vector<Edit> List::edits(const std::vector<bool>& removed, std::span<const std::string> added) const {
  std::vector<Edit> edits;
  std::size_t end = items_.size();  // one past the last item that stays
  while (end > 0 && removed[end - 1]) --end;
  if (end == 0) {
    const std::string comma = has_own_lines() ? ',' + code_.line_break(items_[0]) : ", ";
    return {{cover(items_.front(), items_.back()), join(added, comma)}};
  }
  bool is_first = true;  // no item stays before it
  for (std::size_t i = 0; i < items_.size(); ++i) {
    const Span comma = comma_after(i);
    if (!removed[i]) {
      is_first = false;
      // The last item that stays loses its comma here, unless the next item's removal takes that comma.
      const bool has_spare_comma = comma && i + 1 == end && (end < items_.size() || !added.empty());
      if (has_spare_comma && !commas_lead_ && has_own_lines()) edits.push_back({comma, ""});
      if (has_spare_comma && !has_own_lines() && end == items_.size()) edits.push_back({comma, ""});
      continue;
    }
    Span span = items_[i];
    const bool takes_comma_before = !is_first && (commas_lead_ || (i >= end && !has_own_lines()));
    if (takes_comma_before) {
      span = cover(comma_after(i - 1), span);
      // A comment between the comma and this item belongs to the previous item, so delete around it.
      if (!commas_lead_ && has_line_end(span)) {
        edits.push_back({comma_after(i - 1), ""});
        span = items_[i];
      }
    } else if (comma && commas_lead_) {
      span = between(start_of(span), items_[i + 1]);
    } else if (comma) {
      span = cover(span, comma);
    }
    edits.push_back({with_its_lines(span, takes_heading(i, removed)), ""});
  }
  if (!added.empty()) append(end - 1, added, edits);
  return edits;
}

}  // namespace dtplan::rewrite
