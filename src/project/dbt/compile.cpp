#include <algorithm>

#include "base/parallel.h"
#include "base/text.h"
#include "project/dbt/context.h"
#include "project/dbt/stages.h"
#include "project/scripts/unfollowed.h"
#include "project/sql_text.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project::dbt {
namespace {

constexpr std::size_t lines_looked_ahead = 50;

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find_first_of("\r\n"), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

// The lengths of the literal start and end that a line of the model shares with a compiled line; zeros if they differ.
// For example, `from {{ ref('a') }} x` and `from db.s.a x` share `from ` and ` x`.
std::pair<std::size_t, std::size_t> shared_ends(std::string_view source, std::string_view compiled) {
  if (source == compiled) return {source.size(), 0};
  const auto open = source.find('{');
  if (open == source.npos) return {};
  const std::string_view head = source.substr(0, open);
  const std::string_view tail = source.substr(std::max(source.rfind('}') + 1, open));
  const bool fits = compiled.starts_with(head) && compiled.substr(head.size()).ends_with(tail);
  return fits ? std::pair(head.size(), tail.size()) : std::pair<std::size_t, std::size_t>();
}

std::string squeezed(std::string_view sql) {
  std::string result = upper(sql);
  std::erase_if(result, is_space);
  return result;
}

// Whether our rendering equals dbt's, apart from spaces and letter case. dbt puts ephemeral models in front as CTEs,
// joined to the model's own WITH, so then only the end of its SQL is compared.
bool agrees_with_compiled(const Model& model) {
  const std::string theirs = squeezed(*model.compiled);
  std::string_view ours = model.body.text();
  if (model.ephemerals.empty()) return theirs == squeezed(ours);
  ours.remove_prefix(skip_blanks(ours, 0));
  if (equal_ignoring_case(word_at(ours, 0), "with")) ours.remove_prefix(4);
  return theirs.ends_with(squeezed(ours));
}

// Such as `{% if is_incremental() %} where ... {% endif %}`, which leaves the columns as they are.
bool only_filters_later_runs(const jinja::Template& code, const jinja::Statement& statement) {
  if (statement.kind != jinja::Statement::Kind::choice || statement.blocks.size() != 1) return false;
  const jinja::Block& branch = statement.blocks.front();
  if (branch.empty() || trim(code.text(statement.expressions.front().extent)) != "is_incremental()") return false;
  const std::string text = without_comments(code.text({branch.front().extent.begin, branch.back().extent.end}));
  const std::string word = lower(word_at(text, skip_blanks(text, 0)));
  return word == "where" || word == "and" || word == "or" || word == "having" || word == "qualify";
}

// Renders a table or an incremental model. Its query is needed only for its columns, so a failure is not reported.
void render_table(const Project& project, Model& model) {
  Context context(project, model, Context::Phase::compile);
  model.later_runs_differ = model.materialized() == "incremental";
  try {
    model.body = context.renderer().render(*model.code);
  } catch (const jinja::Error& error) {
    model.unrendered = Label{context.renderer().place_in_root(), error.what()};
    return;
  }
  if (!context.renderer().guesses().empty()) {
    model.unrendered = Label{context.renderer().guesses().front().condition,
                             "its SQL depends on a condition that dtplan had to guess"};
    return;
  }
  const auto filters = [&](const jinja::Statement& each) { return only_filters_later_runs(*model.code, each); };
  model.later_runs_differ &= context.questions_about_the_run() > std::ranges::count_if(model.code->body, filters);
  // The manifest may hold the SQL of an incremental run, but the first run is what creates the table.
  if (context.questions_about_the_run() > 0) model.compiled.reset();
}

void render(const Project& project, Model& model) {
  Context context(project, model, Context::Phase::compile);
  try {
    model.body = context.renderer().render(*model.code);
    if (model.compiled) return;
    const auto guess = report_guesses(project.workspace, context.renderer().guesses());
    if (!model.guess) model.guess = guess;
  } catch (const jinja::Error& error) {
    const Span place = context.renderer().place_in_root();
    std::string cause = error.what();
    if (error.span.file != model.file) {
      cause = fmt("in `{}`, {}", trim(place.text().substr(0, place.text().find('('))), cause);
    }
    model.unrendered = model.broken_macro.value_or(Label{place, cause});
    if (error.kind != jinja::Error::Kind::unavailable && !model.compiled)
      report_template(project.workspace, error, false);
  }
}

// dbt refuses a project whose `ref` names a missing model. It is only a note when we cannot be sure, as when the model
// may be in a package that is not installed.
void report_missing_model(const Project& project, const Model& model) {
  const bool is_sure = !project.may_lack_packages && !model.guess && model.package == project.name &&
                       !std::ranges::contains(project.models, *model.missing_model, &Model::name);
  project.workspace.report(
      {.rule = "missing-model",
       .severity = is_sure ? Severity::error : Severity::note,
       .confidence = Confidence::likely,
       .message = fmt("`{}` refers to the model `{}`, which is missing or disabled", model.name, *model.missing_model),
       .object = *model.missing_model,
       .span = model.unrendered->span});
}

void compile_model(const Project& project, Model& model) {
  if (model.code && !model.unrendered) (model.is_built_by_query() ? render_table : render)(project, model);
  if (!model.compiled && model.unrendered && model.missing_model) report_missing_model(project, model);
  if (!model.compiled && !model.missing_source.empty() && !project.packages.empty()) {
    project.workspace.report({.rule = "missing-model",
                              .severity = Severity::note,
                              .confidence = Confidence::likely,
                              .message = fmt("`{}` reads the source `{}`, which no YAML file here declares", model.name,
                                             model.missing_source),
                              .object = model.missing_source,
                              .span = first_line(*model.file)});
  }
  if (!model.compiled) return;
  // dbt's compiled SQL wins. Ours has better source positions, so it is kept when the two agree.
  if (!model.unrendered && agrees_with_compiled(model)) return;
  model.body = place_compiled(*model.compiled, *model.file);
  model.ephemerals.clear();
  model.unrendered.reset();
}

}  // namespace

MappedText place_compiled(std::string_view compiled, const SourceFile& model) {
  std::vector<std::string_view> source = lines_of(model.text());
  for (std::string_view& line : source) line = trim(line);
  std::erase(source, "");
  const auto span_of = [&](std::string_view part) {
    const auto begin = static_cast<std::uint32_t>(part.data() - model.text().data());
    return Span{&model, begin, begin + static_cast<std::uint32_t>(part.size())};
  };
  MappedText result;
  std::size_t next = 0;
  Span tag = first_line(model);  // the last Jinja tag matched; lines that match nothing may be placed here
  for (const std::string_view whole : lines_of(compiled)) {
    const std::string_view line = trim(whole);
    const auto ahead =
        std::span(source).subspan(next, line.empty() ? 0 : std::min(lines_looked_ahead, source.size() - next));
    const auto match = std::ranges::find_if(ahead, [&](std::string_view candidate) {
      const auto [head, tail] = shared_ends(candidate, line);
      return head + tail > 2 || (head + tail > 0 && candidate.data() == ahead.front().data());
    });
    if (match == ahead.end()) {
      const auto maker =
          std::ranges::find_if(ahead, [](auto text) { return text.contains("{{") && !text.contains("config"); });
      result.append_generated(whole, maker == ahead.end() ? tag : span_of(*maker));
      continue;
    }
    const auto [head, tail] = shared_ends(*match, line);
    if (head < match->size()) tag = span_of(match->substr(head, match->size() - head - tail));
    result.append_generated(whole.substr(0, static_cast<std::size_t>(line.data() - whole.data())),
                            span_of(match->substr(0, 0)));
    result.append_verbatim(span_of(match->substr(0, head)));
    result.append_generated(line.substr(head, line.size() - head - tail), tag);
    result.append_verbatim(span_of(match->substr(match->size() - tail)));
    result.append_generated({line.end(), whole.end()}, span_of(match->substr(match->size())));
    next += static_cast<std::size_t>(match - ahead.begin()) + 1;
  }
  return result;
}

void compile(Project& project) {
  parallel_for(project.models.size(), project.workspace.request.jobs, [&](std::size_t i) {
    Model& model = project.models[i];
    const std::string kind = model.materialized();
    if (model.flag("enabled", true) &&
        (kind == "dynamic_table" || kind == "view" || kind == "ephemeral" || model.is_built_by_query()))
      compile_model(project, model);
  });
}

}  // namespace dtplan::project::dbt
