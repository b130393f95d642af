#include "project/templates/script_renderer.h"

#include <algorithm>

#include "base/text.h"
#include "project/files/paths.h"
#include "project/sql_text.h"
#include "project/templates/placeholders.h"
#include "sql/splitter.h"

namespace dtplan::project {
namespace {

// Jinja's comments go too.
std::string without_tags(std::string_view text) {
  std::string rest;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool opens = text.substr(at, 2) == "{%" || text.substr(at, 2) == "{#";
    rest += opens ? ' ' : text[at];
    if (opens) at = std::min(text.find(std::string{text[at + 1], '}'}, at + 2), text.size()) + 1;
  }
  return rest;
}

// Whether a guess could change what is analysed. It cannot if its `if` or `for` only holds whole statements that define
// nothing, such as a loop over GRANTs.
bool may_matter(const jinja::Guess& guess) {
  if (guess.construct.contains("{% set") || find_definition(guess.construct, Objects::any)) return true;
  const std::string text = without_tags(guess.construct);
  const std::vector<sql::Token> tokens = sql::tokens_of(text);
  bool starts_statement = true;
  for (const sql::Token& token : tokens) {
    if (starts_statement &&
        !sql::is_word(text, token, {"GRANT", "REVOKE", "INSERT", "CREATE", "ALTER", "COMMENT", "CALL", "COPY"}))
      return true;
    starts_statement = token.in(text) == ";";
  }
  return tokens.empty() || !starts_statement;
}

}  // namespace

void report_template(Workspace& workspace, const jinja::Error& error, bool tool_refuses) {
  const bool certain = tool_refuses && error.kind == jinja::Error::Kind::broken;
  workspace.report({.rule = "broken-template",
                    .severity = certain ? Severity::error : Severity::warning,
                    .confidence = certain ? Confidence::certain : Confidence::unknown,
                    .message = fmt("the template cannot be rendered: {}", error.what()),
                    .span = error.span});
}

void report_guess(Workspace& workspace, const Label& guess, const std::string& variable) {
  workspace.report({.rule = "unbound-condition",
                    .severity = Severity::note,
                    .confidence = Confidence::unknown,
                    .message = fmt("this condition was {}", guess.text),
                    .object = variable,
                    .span = guess.span});
}

std::optional<Label> report_guesses(Workspace& workspace, const std::vector<jinja::Guess>& guesses) {
  std::optional<Label> first;
  for (const jinja::Guess& guess : guesses) {
    if (!may_matter(guess)) continue;
    const Label label{guess.condition, fmt("taken as {}, since `{}` has no value", guess.assumed, guess.variable)};
    report_guess(workspace, label, guess.variable);
    if (!first) first = label;
  }
  return first;
}

ScriptRenderer::ScriptRenderer(Workspace& owner, std::string folder)
    : workspace(owner), root(std::move(folder)), variables(owner) {}

const jinja::Template* ScriptRenderer::load_template(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  if (const auto found = templates_.find(path); found != templates_.end()) return &found->second;
  const SourceFile* file = workspace.load(path);
  return file ? &templates_.emplace(path, jinja::parse_template(MappedText(*file))).first->second : nullptr;
}

void ScriptRenderer::add_macros(const std::string& path) {
  try {
    const jinja::Template* source = load_template(path);
    if (!source) return;
    for (const jinja::Statement& statement : source->body) {
      if (statement.kind == jinja::Statement::Kind::macro) macros_[statement.name] = {source, &statement};
    }
  } catch (const jinja::Error& error) {
    workspace.count_failure();
    report_template(workspace, error, true);
  }
}

std::optional<std::string> ScriptRenderer::locate(std::string_view name, const std::string& path,
                                                  const std::string& boundary) const {
  const auto inside = [&](const std::string& file, const std::string& folder) {
    return is_within(workspace.tree().without_links(file), workspace.tree().without_links(folder)) &&
           workspace.may_include(file);
  };
  for (const std::string& folder : template_folders) {
    // In schemachange, `modules/x.j2` means `x.j2` in the modules folder.
    std::string file = resolve(folder, name.starts_with("modules/") ? name.substr(8) : name);
    if (workspace.is_file(file) && inside(file, folder)) return file;
  }
  for (std::string_view folder = parent_of(path); is_within(folder, boundary); folder = parent_of(folder)) {
    std::string file = resolve(folder, name);
    if (workspace.is_file(file) && inside(file, boundary)) return file;
    if (folder == "/") break;
  }
  std::string file = resolve(workspace.working_folder(), name);
  if (workspace.is_file(file) && inside(file, boundary)) return file;
  return std::nullopt;
}

// Snowflake CLI's `ctx.env.NAME`: --var, then the environment, then the `env` section of snowflake.yml.
jinja::Value ScriptRenderer::cli_context() const {
  const jinja::Value env = jinja::Object{.attribute = [this](std::string_view name) -> std::optional<jinja::Value> {
    if (auto given = variables.given(fmt("ctx.env.{}", name))) return given;
    const auto declared = variables.find(fmt("ctx.env.{}", name));
    return variables.environment(std::string(name), declared ? &*declared : nullptr);
  }};
  return jinja::Object{.attribute = [env](std::string_view name) {
    return name == "env" ? env : jinja::Value(jinja::Opaque{fmt("ctx.{}", name)});
  }};
}

std::unique_ptr<jinja::Renderer> ScriptRenderer::jinja_for(const std::string& path, std::vector<std::string>& included,
                                                           jinja::Budget* budget) {
  const auto self = std::make_shared<jinja::Renderer*>();
  auto renderer = std::make_unique<jinja::Renderer>(jinja::Environment{
      .global = [this, self](std::string_view name) -> std::optional<jinja::Value> {
        if (const auto macro = macros_.find(name); macro != macros_.end()) {
          return (*self)->macro(*macro->second.source, *macro->second.definition);
        }
        if (auto value = variables.find(name)) return value;
        if (name == "env_var") return variables.env_var_function();
        return name == "ctx" ? std::optional(cli_context()) : std::nullopt;
      },
      .load = [this, path, &included](std::string_view name) -> const jinja::Template* {
        const auto found = locate(name, path, workspace.root_of(root));
        return found ? load_template(included.emplace_back(*found)) : nullptr;
      },
      .wants_branch = [](std::string_view branch) { return find_definition(branch, Objects::scheduled).has_value(); },
      .budget = budget});
  *self = renderer.get();
  return renderer;
}

Rendered ScriptRenderer::render(const MappedText& source, const std::string& path) {
  Substitution plain = substitute(*this, source, path, Stage::before_jinja);
  const bool has_expressions = always_jinja && source.text().contains("{{");
  std::vector<jinja::Guess> guesses;
  std::vector<std::string> included;
  std::optional<Label> failure;
  if (plain.has_tags || has_expressions || (always_jinja && source.text().contains("{%"))) {
    bool parsed = false;
    try {
      const jinja::Template tree = jinja::parse_template(source);
      parsed = true;
      const auto renderer = jinja_for(path, included);
      const MappedText expanded = renderer->render(tree);
      guesses = renderer->guesses();
      plain = substitute(*this, expanded, path, Stage::after_jinja);
    } catch (const jinja::Error& error) {
      report_template(workspace, error, always_jinja && !parsed);
      included.clear();
      std::erase_if(plain.problems, [&](const jinja::Error& problem) { return !problem.span.text().starts_with('!'); });
      if (plain.has_tags) failure = Label{error.span, "the template could not be rendered, so its tags were ignored"};
    }
  }
  for (const jinja::Error& problem : plain.problems) report_template(workspace, problem, false);
  if (failure || !plain.problems.empty()) workspace.count_failure();
  guesses.append_range(plain.guesses);
  included.append_range(plain.included);
  const auto defines = [](const MappedText& sql) { return find_definition(sql.text(), Objects::any).has_value(); };
  const bool matters = !guesses.empty() && (defines(source) || defines(plain.sql));
  const auto guess = matters ? report_guesses(workspace, guesses) : std::nullopt;
  return {.sql = std::move(plain.sql), .guess = failure ? failure : guess, .included = std::move(included)};
}

std::optional<Script> ScriptRenderer::script(const std::string& path, Deployment deployment) {
  const SourceFile* file = workspace.load_definitions(path);
  if (!file) return std::nullopt;
  Rendered rendered = render(MappedText(*file), path);
  return Script{.file = file,
                .sql = std::move(rendered.sql),
                .deployment = deployment,
                .guess = std::move(rendered.guess),
                .editable = deployment != Deployment::versioned,
                .included = std::move(rendered.included)};
}

}  // namespace dtplan::project
