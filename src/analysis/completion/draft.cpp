#include "analysis/completion/draft.h"

#include <algorithm>
#include <set>

#include "base/placeholder.h"
#include "base/text.h"
#include "project/templates/markers.h"
#include "sql/scanner.h"

namespace dtplan::analysis::completion {
namespace {

using project::Marker;
using project::ModelNames;

struct Mark : Marker {
  std::size_t begin = 0;
  bool is_open = false;

  std::size_t end() const { return begin + length; }
};

// Tells SQL's code from its strings and comments. Each line is scanned alone, since a template may hold a lone quote.
class CodeInLines {
 public:
  explicit CodeInLines(std::string_view text) : text_(text) {}

  // `at` only grows from call to call.
  bool holds(std::size_t at) {
    if (at >= start_ + line_.size()) {
      start_ = text_.find_last_of("\r\n", at) + 1;
      line_ = text_.substr(start_, text_.find_first_of("\r\n", at) - start_);
      tokens_ = sql::tokens_of(line_);
    }
    const auto token = std::ranges::upper_bound(tokens_, at - start_, {}, &sql::Token::end);
    return token != tokens_.end() && token->begin <= at - start_ && !token->in(line_).starts_with('\'') &&
           !token->in(line_).starts_with("/*");
  }

 private:
  std::string_view text_;
  std::size_t start_ = 0;
  std::string_view line_;
  std::vector<sql::Token> tokens_;
};

std::vector<Mark> marks_in(std::string_view text) {
  std::vector<Mark> marks;
  CodeInLines code(text);
  for (std::size_t at = 0; (at = text.find_first_of("{<$&", at)) != std::string_view::npos;) {
    const auto marker = project::marker_at(text.substr(at));
    if (!marker) {
      ++at;
      continue;
    }
    Mark mark{*marker, at};
    const bool is_call = mark.kind == Marker::Kind::expression && !mark.inside.starts_with("config");
    // A `{{` that is not closed yet seems to run on to the `}}` of the next expression.
    if (mark.kind == Marker::Kind::unclosed || (is_call && mark.inside.contains("{{"))) {
      if (!code.holds(at)) {
        ++at;
        continue;
      }
      const bool has_many_lines = trim(text.substr(at + 2, 40)).starts_with("config") || text[at + 1] == '#';
      mark.length =
          std::min(has_many_lines ? text.find("{{", at + 2) : text.find_first_of("\r\n", at), text.size()) - at;
      mark.is_open = true;
    }
    marks.push_back(mark);
    at = mark.end();
  }
  return marks;
}

// What each template expression in the script last rendered to, keyed by the expression's text.
std::map<std::string_view, std::string> last_values(const project::Script& script) {
  std::map<std::string_view, std::string> values;
  const std::vector<Mark> marks = marks_in(script.file->text());
  const std::string_view sql = marks.empty() ? "" : script.sql.text();
  const auto mark_behind = [&](std::size_t at) -> const Mark* {
    const Span span = script.sql.span(at, at + 1);
    const auto mark = std::ranges::upper_bound(marks, span.begin, {}, &Mark::end);
    // SQL that a tool wraps around a model maps to the start of the file, but no expression there produced it.
    if (span.file != script.file || mark == marks.end() || (script.model && span.begin == 0)) return nullptr;
    return mark->begin <= span.begin && span.end <= mark->end() ? &*mark : nullptr;
  };
  for (std::size_t at = 0; at < sql.size();) {
    const std::size_t start = at++;
    const Mark* mark = mark_behind(start);
    if (!mark) continue;
    while (at < sql.size() && mark_behind(at) == mark) ++at;
    values.try_emplace(script.file->text().substr(mark->begin, mark->length), sql.substr(start, at - start));
  }
  return values;
}

// The SQL that a `ref` to the model stands for. An ephemeral model has no table, so it becomes a subquery.
std::string relation_of_model(const ModelNames& names, const ModelNames::Model& model) {
  if (model.query.empty()) return model.relation;
  constexpr std::size_t most_ephemerals = 50;
  std::vector<std::string> ctes;
  std::set<const ModelNames::Model*> seen;
  const auto add = [&](this const auto& self, const ModelNames::Model& next) -> void {
    if (next.query.empty() || seen.size() >= most_ephemerals || !seen.insert(&next).second) return;
    for (const std::size_t read : next.ephemerals) self(names.models[read]);
    ctes.push_back(fmt("{} AS (\n{}\n)", next.relation, next.query));
  };
  add(model);
  return fmt("(WITH {} SELECT * FROM {})", join(ctes, ", "), model.relation);
}

std::optional<std::string> dbt_value(const ModelNames& names, std::string_view expression) {
  const std::string_view function = project::word_at(expression, 0);
  if (function == "config") return "";
  std::vector<std::string> arguments;
  const std::size_t open = expression.find('(');
  if (open == std::string_view::npos || !expression.ends_with(')')) return std::nullopt;
  for (const std::string_view argument : split(expression.substr(open + 1, expression.size() - open - 2), ','))
    arguments.emplace_back(unquoted(argument));
  if (function == "source" && arguments.size() == 2) {
    const auto found = names.sources.find({arguments[0], arguments[1]});
    if (found != names.sources.end()) return found->second;
  }
  if (function != "ref" || arguments.empty()) return std::nullopt;
  const auto is_meant = [&](const auto& model) { return model.is_default && model.name == arguments.back(); };
  const auto model = std::ranges::find_if(names.models, is_meant);
  return model == names.models.end() ? std::nullopt : std::optional(relation_of_model(names, *model));
}

// Of each `{% if %}`, keeps the branch that holds the cursor, or else the first.
class Branches {
 public:
  explicit Branches(std::string& sql) : sql_(sql) {}

  void pass(std::string_view tag) {
    const std::string_view word = project::word_at(tag, 0);
    const bool prints_nothing = word == "macro" || word == "call" || (word == "set" && !tag.contains('='));
    if (word == "if" || word == "for" || prints_nothing) {
      open_.push_back({sql_.size(), sql_.size(), !prints_nothing});
    } else if (!open_.empty() && (word == "else" || word == "elif")) {
      end_branch();
    } else if (!open_.empty() && std::ranges::contains(closers, word)) {
      end_branch();
      open_.pop_back();
    }
  }

 private:
  static constexpr std::array closers = {"endif", "endfor", "endmacro", "endcall", "endset"};

  struct Block {
    std::size_t start = 0;
    std::size_t branch = 0;
    bool keeps_branch = false;
  };

  void end_branch() {
    Block& block = open_.back();
    if (sql_.find(cursor_name, block.branch) != std::string::npos) {
      sql_.erase(block.start, block.branch - block.start);
    } else if (!block.keeps_branch) {
      sql_.resize(block.branch);
    }
    block = {block.start, sql_.size(), false};
  }

  std::string& sql_;
  std::vector<Block> open_;
};

}  // namespace

Home home_of_file(const Compilation& compilation, const std::string& path) {
  Home home;
  std::ptrdiff_t longest = -1;
  for (const catalog::ParsedScript& script : compilation.scripts) {
    if (!script.source->file) continue;
    const std::string& other = script.source->file->path();
    if (other == path) return {&script, true};
    const std::ptrdiff_t shared = std::ranges::mismatch(path, other).in1 - path.begin();
    if (shared > longest) std::tie(longest, home.script) = std::pair(shared, &script);
  }
  return home;
}

Draft draft_of(const Home& home, std::string_view text, std::size_t cursor) {
  Draft draft;
  const auto values = home.is_own ? last_values(*home.script->source) : std::map<std::string_view, std::string>();
  std::size_t copied = 0;
  const auto copy_to = [&](std::size_t end) {
    const std::size_t start = draft.sql.size();
    draft.sql += text.substr(copied, end - copied);
    if (copied <= cursor && cursor <= end) draft.sql.insert(start + cursor - copied, cursor_name);
  };
  Branches branches(draft.sql);
  for (const Mark& mark : marks_in(text)) {
    const std::string_view written = text.substr(mark.begin, mark.length);
    const auto last = values.find(written);
    if (mark.kind == Marker::Kind::ambiguous && last == values.end()) continue;
    if (mark.begin < cursor && cursor < mark.end() + (mark.is_open ? 1 : 0)) {
      const bool is_code = cursor >= mark.begin + 2 && !written.starts_with("{#");
      return is_code ? Draft{.expression = written.substr(2, cursor - mark.begin - 2)} : Draft();
    }
    copy_to(mark.begin);
    copied = mark.end();
    if (mark.is_open || mark.kind == Marker::Kind::comment) continue;
    if (mark.kind == Marker::Kind::tag) {
      branches.pass(mark.inside);
    } else if (const auto value = home.dbt() ? dbt_value(*home.dbt(), mark.inside) : std::nullopt) {
      draft.sql += *value;
    } else {
      const std::string given = last == values.end() ? opaque_placeholder(mark.inside) : last->second;
      draft.sql += given;
      if (!home.dbt()) draft.templates.try_emplace(fold_identifier(given), written);
    }
  }
  copy_to(text.size());
  return draft;
}

}  // namespace dtplan::analysis::completion
