#include "project/templates/placeholders.h"

#include <algorithm>
#include <array>

#include "base/placeholder.h"
#include "base/text.h"
#include "project/sql_text.h"
#include "project/templates/placeholder_scanner.h"

namespace dtplan::project {
namespace {

bool may_start_marker(char c) { return c == '{' || c == '$' || c == '&' || c == '<'; }

// A string after one of these words is a name or a setting, so `&x` and `{x}` in it are placeholders.
bool takes_name_in_quotes(std::string_view word) {
  constexpr auto options = std::to_array<std::string_view>(
      {"target_lag", "lag", "warehouse", "refresh_mode", "initialize", "schedule", "warehouse_size", "identifier"});
  return std::ranges::any_of(options, [&](auto option) { return equal_ignoring_case(word, option); });
}

bool is_jinja_tag(std::string_view inside) {
  return std::string_view(" if for set raw include ").contains(fmt(" {} ", word_at(inside, 0)));
}

bool occurs_before(std::string_view text, char sign, bool (*is_wanted)(char)) {
  for (auto at = text.find(sign); at != text.npos && at + 1 < text.size(); at = text.find(sign, at + 1)) {
    if (is_wanted(text[at + 1])) return true;
  }
  return false;
}

// A quick test that the text has no placeholder or SnowSQL command, so that most scripts need no scan. JSON's `{"` and
// SQL's `!=` do not count.
bool is_plain(std::string_view text) {
  return !occurs_before(text, '{',
                        [](char next) { return next != '"' && next != '\'' && next != '\\' && next != '}'; }) &&
         !occurs_before(text, '&', [](char next) { return is_word_part(next) || next == '&'; }) &&
         !occurs_before(text, '!', is_letter) && !text.contains("<%") && !text.contains(";>");
}

}  // namespace

Substitution substitute(ScriptRenderer& project, const MappedText& source, const std::string& path, Stage stage) {
  Substitution result;
  const bool plain = is_plain(source.text());
  SnowSqlSession session{.project = project, .result = result};
  if (!plain) session.open_files.push_back(path);
  result.sql = plain ? source : PlaceholderScanner(session, source, stage).run();
  return result;
}

MappedText PlaceholderScanner::run() && {
  while (at_ < text_.size()) step();
  if (copied_ == 0) return source_;
  out_.append(source_, copied_, text_.size());
  return std::move(out_);
}

void PlaceholderScanner::replace(std::size_t length, std::string_view text) {
  if (text != text_.substr(at_, length)) {
    out_.append(source_, copied_, at_);
    out_.append_generated(text, source_.span(at_, at_ + length));
    copied_ = at_ + length;
  }
  at_ += length;
}

void PlaceholderScanner::complain(const std::string& message, std::size_t length) {
  session_.result.problems.emplace_back(message, jinja::Error::Kind::broken, source_.span(at_, at_ + length));
}

bool PlaceholderScanner::at_line_start() const {
  const std::size_t before = text_.substr(0, at_).find_last_not_of(" \t");
  return before == std::string_view::npos || text_[before] == '\n' || text_[before] == '\r';
}

void PlaceholderScanner::step() {
  const char c = text_[at_];
  if (is_space(c)) {
    ++at_;
    return;
  }
  // In a URL or a stage path, as in file://exports/*.csv, `//` and `/*` do not start a comment.
  const bool in_path = at_ > 0 && (last_word_.starts_with('@') || text_[at_ - 1] == ':') && !is_space(text_[at_ - 1]);
  if ((c == '-' && at("--")) || (c == '/' && !in_path && (at("//") || at("/*")))) {
    at_ = skip_blanks(text_, at_);
    return;
  }
  const bool may_delimit = c == ';' || c == session_.delimiter.front();
  if ((c == '!' && read_command()) || (may_delimit && read_delimiter()) ||
      (may_start_marker(c) && read_marker(Context::code)))
    return;
  in_statement_ = true;
  if (c == '\'' || c == '"') {
    read_quoted(c);
  } else if (c == '$' && at("$$")) {
    read_body();
  } else if (c == '@' || (c == ':' && at("://"))) {
    last_word_ = "@";
    ++at_;
  } else if (is_word_part(c)) {
    read_word();
  } else {
    ++at_;
  }
}

void PlaceholderScanner::read_word() {
  const std::string_view word = word_at(text_, at_);
  if (equal_ignoring_case(last_word_, "language")) {
    const std::string language = lower(word);
    foreign_language_ = language == "javascript" || language == "python" || language == "java" || language == "scala";
  }
  if (last_word_ != "@" || is_space(text_[at_ - 1])) last_word_ = word;
  at_ += word.size();
}

void PlaceholderScanner::read_quoted(char quote) {
  const Context context = quote == '"' || takes_name_in_quotes(last_word_) ? Context::name_in_quotes : Context::string;
  for (++at_; at_ < text_.size() && text_[at_] != quote;) {
    if (!foreign_language_ && may_start_marker(text_[at_]) &&
        read_marker(quote == '"' && text_[at_] == '&' ? Context::string : context))
      continue;
    at_ += text_[at_] == '\\' && quote == '\'' ? 2 : 1;
  }
  at_ = std::min(at_ + 1, text_.size());
  last_word_ = {};
}

void PlaceholderScanner::read_body() {
  const std::size_t end = std::min(text_.find("$$", at_ + 2), text_.size());
  for (at_ += 2; at_ < end && !foreign_language_;) {
    if (!may_start_marker(text_[at_]) || !read_marker(Context::sql_body)) ++at_;
  }
  at_ = std::min(std::max(at_, end + 2), text_.size());
}

std::optional<std::string> PlaceholderScanner::value_of(std::string_view name) {
  if (session_.substituted_bytes > jinja::output_limit) return std::nullopt;
  const Variables& variables = session_.project.variables;
  const auto defined = session_.defined.find(lower(name));
  auto value = defined == session_.defined.end() || variables.given(name) ? variables.text(name) : defined->second;
  session_.substituted_bytes += value ? value->size() : 0;
  if (session_.substituted_bytes > jinja::output_limit)
    complain(fmt("its variables expand past the limit of {} MB", jinja::output_limit >> 20U), 1);
  return value;
}

bool PlaceholderScanner::read_marker(Context context) {
  if (at("&&")) {
    replace(2, session_.substitution_on ? "&" : "&&");
    return true;
  }
  const auto marker = marker_at(text_.substr(at_));
  if (!marker) return false;
  if (marker->kind == Marker::Kind::expression) return read_expression(*marker, context);
  if (marker->kind != Marker::Kind::braced && marker->kind != Marker::Kind::ambiguous)
    return read_tag(*marker, context);
  const auto value = value_of(marker->inside);
  const bool may_be_text = context == Context::string || context == Context::sql_body;
  if (!value && marker->kind == Marker::Kind::ambiguous && may_be_text) return false;
  replace(marker->length, value ? *value : opaque_placeholder(marker->inside));
  in_statement_ = true;
  return true;
}

bool PlaceholderScanner::read_tag(const Marker& marker, Context context) {
  if (stage_ == Stage::after_jinja) return false;
  if (context != Context::code && (marker.kind != Marker::Kind::tag || !is_jinja_tag(marker.inside))) return false;
  session_.result.has_tags = true;
  if (marker.kind == Marker::Kind::unclosed) return false;
  replace(marker.length, "");
  return true;
}

bool PlaceholderScanner::read_expression(const Marker& marker, Context context) {
  const bool in_code = context == Context::code;
  const bool starts_with_name =
      !marker.inside.empty() && (is_letter(marker.inside.front()) || marker.inside.front() == '_');
  if (!in_code && !starts_with_name) return false;
  std::string value;
  if (stage_ == Stage::after_jinja && at("{{")) {
    if (placeholder_length(text_.substr(at_)) == 0) return false;
    value = text_.substr(at_, marker.length);
  } else if (starts_with_name && word_at(marker.inside, 0) == marker.inside) {
    value = value_of(marker.inside).value_or(opaque_placeholder(marker.inside));
  } else {
    const auto begin = static_cast<std::size_t>(marker.inside.data() - text_.data());
    try {
      const auto expression = jinja::parse_expression(part_of(source_, begin, begin + marker.inside.size()));
      const auto renderer =
          session_.project.jinja_for(session_.open_files.back(), session_.result.included, &session_.budget);
      value = renderer->evaluate(expression).text();
      jinja::check_size(session_.substituted_bytes += value.size());
      session_.result.guesses.append_range(renderer->guesses());
    } catch (const jinja::Error& error) {
      if (in_code) complain(error.what(), marker.length);
      if (!in_code || marker.inside.contains('\n')) {
        session_.result.has_tags = session_.result.has_tags || (in_code && at("{{"));
        return false;
      }
      value = opaque_placeholder(marker.inside);
    }
  }
  const std::string_view after = text_.substr(at_ + marker.length);
  const std::size_t next = after.find_first_not_of(" \t");
  const bool alone = next == std::string_view::npos || std::string_view(";\r\n").contains(after[next]);
  if (in_code && !in_statement_ && alone && !value.empty() && placeholder_length(value) == value.size()) {
    complain(
        fmt("`{}` has no value, so the statements that it holds cannot be checked", value.substr(2, value.size() - 4)),
        marker.length);
    value.clear();
  }
  in_statement_ = in_statement_ || !(value.empty() || trim(value).ends_with(';'));
  replace(marker.length, value);
  return true;
}

}  // namespace dtplan::project
