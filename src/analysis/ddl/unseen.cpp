#include "analysis/ddl/unseen.h"

#include <algorithm>

#include "base/masking.h"
#include "base/text.h"
#include "sql/scanner.h"

namespace dtplan::analysis::ddl {

class Unseen::Reader {
 public:
  // `is_template` is for the text before it was rendered.
  Reader(Unseen& unseen, const MappedText& text, bool is_template)
      : unseen_(unseen), text_(text), plain_(masked(text.text())), is_template_(is_template) {
    flatten(plain_, 0);
  }

  void read() {
    for (verb_ = 0; verb_ < words_.size(); ++verb_) statement();
  }

 private:
  using Choices = std::initializer_list<std::string_view>;

  // Collects the tokens, replacing each string with the tokens inside it.
  void flatten(std::string_view text, int depth) {
    sql::Scanner scanner(text);
    for (auto token = scanner.next(); token.kind != sql::TokenKind::end_of_text; token = scanner.next()) {
      const std::string_view word = token.in(text);
      const std::size_t quote = word.starts_with("$$") ? 2 : word.starts_with('\'') || word.starts_with('"') ? 1 : 0;
      if (quote == 0 || depth == 4 || word.size() < 2 * quote) {
        words_.push_back(word);
      } else {
        flatten(word.substr(quote, word.size() - quote - (word.back() == word.front() ? quote : 0)), depth + 1);
      }
    }
  }

  bool is(std::size_t at, Choices choices) const {
    return at < words_.size() &&
           std::ranges::any_of(choices, [&](std::string_view one) { return equal_ignoring_case(words_[at], one); });
  }
  bool pass(Choices choices) {
    const std::size_t from = at_;
    while (is(at_, choices)) ++at_;
    return at_ > from;
  }
  // Skips ahead to just after the first of `choices` in this statement. False if there is none.
  bool seek(Choices choices) {
    constexpr std::size_t longest = 200;
    for (std::size_t at = at_; at < std::min(words_.size(), at_ + longest) && words_[at] != ";"; ++at) {
      if (!is(at, choices)) continue;
      at_ = at + 1;
      return true;
    }
    return false;
  }
  bool pass_table() {
    pass({"LOCAL", "GLOBAL", "TEMP", "TEMPORARY", "TRANSIENT", "SECURE", "DYNAMIC", "ICEBERG", "HYBRID"});
    return pass({"TABLE", "VIEW", "COLUMN"});
  }

  void statement() {
    at_ = verb_ + 1;
    if (is(verb_, {"ALTER", "CREATE", "DROP"})) {
      if (!is(verb_ - 1, {"OR"})) definition();
    } else if (is(verb_, {"TRUNCATE"}) && !is(at_, {"("})) {
      pass_table();
      note(Effect::clears);
    } else if (is(verb_, {"DELETE"}) && pass({"FROM"})) {
      note(Effect::clears);
    } else if (is(verb_, {"INSERT", "MERGE", "COPY"})) {
      const bool overwrites = pass({"OVERWRITE"});
      if (!pass({"INTO"})) return;
      const std::size_t name = at_;
      const bool clears = overwrites || (is(verb_, {"MERGE"}) && seek({"DELETE"}));
      at_ = name;
      if (clears || is_template_) note(clears ? Effect::clears : Effect::touches);
    } else if (is(verb_, {"GRANT", "REVOKE"}) && !is(verb_ - 1, {"WITH"}) && seek({"ON"})) {
      pass_table();
      note(is(verb_ + 1, {"OWNERSHIP"}) ? Effect::alters : Effect::touches);
    } else if (is(verb_, {"COMMENT"}) && pass({"IF", "EXISTS", "ON"}) && pass_table()) {
      note(Effect::alters);
    }
  }

  void definition() {
    const bool alters = is(verb_, {"ALTER"});
    const bool removes = is(verb_, {"DROP"}) || is(verb_ + 2, {"REPLACE"});
    pass({"OR", "REPLACE", "ALTER"});
    if (pass_table()) {
      if (removes) note(Effect::clears);
      if (!alters) return;
      note(Effect::alters);
      while (pass({","})) note(Effect::alters, true);
      if (pass({"SWAP", "WITH"})) note(Effect::alters);
    } else if (is(verb_, {"CREATE"}) && pass({"STREAM"})) {
      if (seek({"ON"}) && pass_table()) note(Effect::alters);
    } else if (pass({"SCHEMA", "DATABASE", "ACCOUNT"})) {
      const std::size_t name = at_;
      if (seek({"DATA_RETENTION_TIME_IN_DAYS", "MIN_DATA_RETENTION_TIME_IN_DAYS"}) && !is_in(unseen_.replayed_))
        unseen_.mentions_.push_back({.effect = Effect::retains, .span = place(), .suffix = ""});
      at_ = name;
      if (!removes && !(alters && seek({"SWAP", "RENAME"}))) return;
      at_ = name;
      note(Effect::clears_container, true);
      if (pass({"SWAP", "WITH"})) note(Effect::clears_container, true);
    }
  }

  std::size_t offset(std::size_t at) const { return static_cast<std::size_t>(words_[at].data() - plain_.data()); }
  Span place() const { return text_.span(offset(verb_), offset(verb_) + words_[verb_].size()); }
  bool is_in(const Starts& starts) const { return starts.contains({place().file, place().begin}); }

  // Reads the next name, and records that the statement may have `effect` on it.
  void note(Effect effect, bool even_if_known = false) {
    const bool of_column = is(at_ - 1, {"COLUMN"});
    const bool is_wide = pass({"ALL", "FUTURE"});
    if (is_wide && !is(at_, {"TABLES", "DYNAMIC", "VIEWS"})) return;
    pass({"IF", "NOT", "EXISTS", "IDENTIFIER", "("});
    while (is(at_ + 1, {"."}) && (!of_column || is(at_ + 3, {"."}))) at_ += is(at_ + 2, {"."}) ? 3U : 2U;
    if (at_ >= words_.size()) return;
    const std::string_view word = words_[at_];
    const std::string_view written = text_.text().substr(offset(at_), word.size());
    Mention mention{.effect = effect, .span = place(), .is_replayed = is_in(unseen_.replayed_), .prefix = upper(word)};
    const bool is_computed = is(at_, {":", "?", "||", "+", "{", "%"});
    if (is_computed || is_wide || word.starts_with('$')) {
      mention.prefix = "";
      mention.suffix = "";
    } else if (written != word) {
      const auto end = written.find_last_of("}>");
      mention.prefix = upper(written.substr(0, written.find_first_of("{<$&")));
      mention.suffix = end == std::string_view::npos ? "" : upper(written.substr(end + 1));
    } else if (is(at_ + 1, {"||", "+", "{", "%"})) {
      mention.suffix = "";
    }
    ++at_;
    pass({")"});
    const bool is_known = mention.is_replayed || (effect != Effect::alters && is_in(unseen_.traced_));
    // A known statement is checked in its rendered form, and not again in the template.
    if (is(at_, {"REFRESH"}) || (is_known && is_template_)) return;
    if (!is_known || even_if_known || is_computed || written != word) {
      if (is_known && !even_if_known && written != word) mention.own_name = upper(written);
      unseen_.mentions_.push_back(std::move(mention));
    }
  }

  Unseen& unseen_;
  const MappedText& text_;
  std::string plain_;
  bool is_template_;
  std::vector<std::string_view> words_;
  std::size_t verb_ = 0;
  std::size_t at_ = 0;
};

Unseen::Unseen(std::span<const catalog::ParsedScript> scripts, const pipelines::Dataflow& dataflow, Starts known)
    : replayed_(std::move(known)) {
  for (const pipelines::Run& run : dataflow.runs) {
    for (const pipelines::Step& step : run.steps)
      traced_.emplace(step.statement->span.file, step.statement->span.begin);
  }
  std::vector<const SourceFile*> templates;
  for (const catalog::ParsedScript& script : scripts) {
    for (const ast::Statement& statement : script.parsed->statements)
      replayed_.emplace(statement.span.file, statement.span.begin);
    if (script.source->deployment <= project::Deployment::dcm && script.source->file->text().contains("{%"))
      templates.push_back(script.source->file);
  }
  for (const catalog::ParsedScript& script : scripts) Reader(*this, script.source->sql, false).read();
  for (const SourceFile* file : templates) Reader(*this, MappedText(*file), true).read();
}

bool Unseen::Mention::may_name(const std::string& name) const {
  const std::string text = upper(name);
  if (suffix) return text != own_name && text.starts_with(prefix) && text.ends_with(*suffix);
  // Quoted names were split into words, so the mention of "MY TABLE" holds only MY.
  return text.empty() ||
         (text.starts_with(prefix) && (text.size() == prefix.size() || !is_word_part(text[prefix.size()])));
}

Span Unseen::find(const Name& table, std::initializer_list<Effect> effects, const Name& companion) const {
  const auto found = std::ranges::find_if(mentions_, [&](const Mention& mention) {
    if (!std::ranges::contains(effects, mention.effect)) return false;
    if (mention.effect != Effect::clears_container) return mention.may_name(table.object);
    const auto holds = [&](const Name& name) {
      return mention.may_name(name.schema) || mention.may_name(name.database);
    };
    return holds(table) && !(mention.is_replayed && holds(companion));
  });
  return found == mentions_.end() ? Span{} : found->span;
}

}  // namespace dtplan::analysis::ddl
