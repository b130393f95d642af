#include "optimize/statements.h"

#include <algorithm>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "analysis/ddl/added_errors.h"
#include "analysis/ddl/comment.h"
#include "analysis/ddl/text.h"
#include "base/masking.h"
#include "base/text.h"
#include "pipelines/retention.h"

namespace dtplan::optimize {
namespace {

namespace ddl = analysis::ddl;
using Kind = Edit::Kind;
using model::Table;

bool redefines(const Edit& edit) { return edit.kind == Kind::mode || edit.kind == Kind::transient; }

std::string shown(const catalog::Object& table) {
  return name_to_show(table.span.text(), quote_identifier(table.name.object));
}

// The definition with its mode set. Null if a placeholder or a session variable is in the way.
std::optional<std::string> with_mode(std::string_view sql, std::optional<model::Mode> mode) {
  const ddl::Words words(sql);
  if (words.has_variables()) return std::nullopt;
  if (!mode) return std::string(sql);
  const std::string option = fmt("REFRESH_MODE = {}", to_string(*mode));
  std::size_t at = 0;
  const auto find = [&](std::string_view key) {
    for (at = 0; at < words.size(); at = words.next(at)) {
      if (words.is(at, {"AS"}) && !words.is(at - 1, {"EXECUTE"})) break;
      if (words.is(at, {key}) && words[at + 1].kind == sql::TokenKind::EQ) return true;
    }
    return false;
  };
  if (find("REFRESH_MODE")) {
    if (masked(words.text(at, at + 3)) != words.text(at, at + 3)) return std::nullopt;
    return std::string(sql).replace(words[at].begin, words[at + 2].end - words[at].begin, option);
  }
  if (!find("WAREHOUSE")) return std::nullopt;
  return std::string(sql).insert(words[at].begin, option + ' ');
}

// Whether a step relies on a session default (such as the role) that an earlier step has changed with USE.
bool is_misled(const Step& step, const ddl::Context& current) {
  const auto inherits = [](const std::string& own, const std::string& set) { return own.empty() && !set.empty(); };
  if (!step.table) return false;
  const Name written = step.table->session.written(step.table->written->name);
  const bool names_others =
      step.redefines && ddl::Words(step.table->written->head_text).has({"POLICY", "TAG", "BACKFILL"});
  return (step.redefines && inherits(step.context.role, current.role)) ||
         ((names_others || written.database.empty()) && inherits(step.context.database, current.database)) ||
         ((names_others || written.schema.empty()) && inherits(step.context.schema, current.schema));
}

}  // namespace

bool can_be_transient(const Table& table) {
  return !table.transient && !table.iceberg && table.retention_days.value_or(1) <= 1;
}

Statements::Statements(const analysis::Analysis& analysis)
    : analysis_(analysis),
      spelling_(analysis.compilation->scripts),
      additions_(analysis.compilation->scripts, spelling_, analysis.compilation->dataflow),
      objects_(analysis.compilation->catalog.id_limit()) {
  for (const catalog::Object* one : analysis.compilation->catalog.objects()) objects_[one->id] = one;
}

std::optional<std::string> Statements::loss(const Change& change) const {
  std::vector<std::size_t> tables = change.also_incremental;
  for (const Edit& edit : change.edits) {
    if (redefines(edit)) tables.push_back(edit.object);
  }
  for (const std::size_t index : tables) {
    const catalog::Object& table = object(index);
    auto why = additions_.lost_by_redefining(table);
    if (!why && change.edits.front().kind == Kind::transient) {
      if (table.written->or_alter) why = "its CREATE OR ALTER cannot make it transient";
      if ((table.option("DATA_RETENTION_TIME_IN_DAYS") && !analysis_.pipeline.tables[index].retention_days) ||
          may_keep_longer_than_a_day(table))
        why = "its retention may be longer than a transient table's";
    }
    if (why) return fmt("`{}` would have to be recreated, and {}", shown(table), *why);
  }
  return std::nullopt;
}

// Checks the table's own retention and the one it inherits, in any environment.
bool Statements::may_keep_longer_than_a_day(const catalog::Object& table) const {
  if (additions_.unseen().find(table.name, {ddl::Unseen::Effect::retains})) return true;
  const catalog::Days kept = analysis_.compilation->catalog.hierarchy().retention_of(table);
  return !kept.known || kept.days > 1 || masked(kept.set_at.text()) != kept.set_at.text();
}

// The warehouse's name as written in its definition, or else in a table that uses it.
std::pair<const project::Script*, std::string_view> Statements::written_warehouse(std::size_t index) const {
  const std::string& name = analysis_.pipeline.warehouses[index].name;
  for (const catalog::Object* one : analysis_.compilation->catalog.objects()) {
    if (one->kind == catalog::Kind::warehouse && one->name.object == name)
      return {one->session.script, one->span.text()};
  }
  for (const Table& table : analysis_.pipeline.tables) {
    if (table.warehouse != index) continue;
    const project::Script& script = *objects_[table.object]->session.script;
    const Span option = objects_[table.object]->option("WAREHOUSE")->span;
    if (option.file == script.file) return {&script, trim(option.text().substr(option.text().find('=') + 1))};
  }
  return {};
}

std::optional<std::string> Statements::warehouse_name(std::size_t index) const {
  const auto [script, written] = written_warehouse(index);
  return script ? spelling_.part(*script, written, analysis_.pipeline.warehouses[index].name) : std::nullopt;
}

Step Statements::alteration(const Edit& edit) const {
  const model::Pipeline& pipeline = analysis_.pipeline;
  const bool is_lag = edit.kind == Kind::lag;
  const std::string plain = value_text(edit, pipeline);
  const std::string value = is_lag && edit.value > 0 ? "'" + plain + "'" : plain;
  const char* option = edit.is_of_warehouse() ? option_of(edit) : is_lag ? "TARGET_LAG" : "WAREHOUSE";
  const auto statement = [&](std::string_view name, std::string_view given) {
    return fmt("ALTER {} {} SET {} = {};", edit.is_of_warehouse() ? "WAREHOUSE" : "DYNAMIC TABLE", name, option, given);
  };
  Step step;
  std::string stored;
  std::optional<std::string> name;
  Span place;
  if (edit.is_of_warehouse()) {
    stored = quote_identifier(pipeline.warehouses[edit.object].name);
    name = warehouse_name(edit.object);
    place = pipeline.warehouses[edit.object].span;
  } else {
    const catalog::Object& table = *(step.table = &object(edit.object));
    stored = table.name.text();
    place = table.span;
    const bool is_renamed = table.session.qualified(table.written->name, table.kind) != table.name;
    if (!is_renamed || masked(place.text()) == place.text())
      name = spelling_.name(*table.session.script, place, table.name);
    step.context = spelling_.context(*table.session.script, place).value_or(ddl::Context{});
  }
  step.by_hand =
      ddl::comment(fmt("{}set {} = {} for {}", place ? describe(place) + ": " : "", option,
                       edit.kind == Kind::warehouse ? name_to_show(written_warehouse(edit.value).second, value) : value,
                       step.table ? shown(*step.table) : name_to_show(written_warehouse(edit.object).second, stored)));
  const auto written = edit.kind == Kind::warehouse ? warehouse_name(edit.value) : std::optional(value);
  step.sql = name && written ? statement(*name, *written) : step.by_hand;
  if (name && written) step.rendered = statement(stored, value);
  return step;
}

// ALTER cannot change the refresh mode or make a table transient, so this repeats the user's CREATE with those edited.
Step Statements::redefinition(std::size_t index, std::optional<model::Mode> mode, bool transient) const {
  const catalog::Object& table = object(index);
  const project::Script& script = *table.session.script;
  Step step{.table = &table, .redefines = true};
  step.sql = step.by_hand = ddl::comment(fmt("{}: define {} with {}{}{}", describe(table.span), shown(table),
                                             mode ? fmt("REFRESH_MODE = {}", to_string(*mode)) : "",
                                             mode && transient ? " and " : "", transient ? "TRANSIENT" : ""));
  const auto context = spelling_.context(script, table.span);
  const bool is_altered =
      table.altered || table.suspended || table.session.qualified(table.written->name, table.kind) != table.name ||
      std::ranges::contains(additions_.to(table.name), ddl::Addition::Kind::alteration, &ddl::Addition::kind);
  const std::string rendered = table.written->head_text + table.written->query_text;
  const std::string_view own = table.statement.text();
  const bool is_escaped = own != rendered && (spelling_.is_plain(script) || own.contains("''"));
  if (!context || is_altered || is_escaped || !table.written->query || !equal_ignoring_case(own.substr(0, 6), "CREATE"))
    return step;
  const auto written = with_mode(own, mode);
  const auto analysed = with_mode(rendered, mode);
  if (!written || !analysed) return step;
  step.context = *context;
  step.sql = ddl::rerunnable(*written, transient) + ';';
  step.rendered = ddl::rerunnable(*analysed, transient) + ';';
  return step;
}

// Redefinitions come first, since recreating a table would undo an earlier ALTER of it. Upstream tables come before
// downstream ones.
std::vector<Step> Statements::steps(std::span<const Change> changes, std::span<const std::size_t> order) const {
  struct Redefined {
    std::optional<model::Mode> mode;
    bool transient = false;
    std::vector<std::string> catches;
  };
  std::map<std::size_t, Redefined> tables;
  std::vector<Step> alterations;
  for (const Change& change : changes) {
    const std::string text = "Catch: " + change.caveat;
    for (const std::size_t table : change.also_incremental) {
      tables[table].mode = model::Mode::automatic;
      // CREATE OR ALTER does not make Snowflake resolve AUTO again.
      if (object(table).written->or_alter) tables[table].mode = model::Mode::incremental;
    }
    for (const Edit& edit : change.edits) {
      if (!redefines(edit)) {
        alterations.push_back(alteration(edit));
        if (&edit == &change.edits.front()) alterations.back().catches.push_back(text);
        continue;
      }
      Redefined& table = tables[edit.object];
      table.catches.push_back(text);
      if (edit.kind == Kind::mode) table.mode = static_cast<model::Mode>(edit.value);
      if (edit.kind == Kind::transient) table.transient = true;
    }
  }
  std::vector<Step> all;
  for (const std::size_t index : order) {
    const auto table = tables.find(index);
    if (table == tables.end()) continue;
    all.push_back(redefinition(index, table->second.mode, table->second.transient));
    all.back().catches = table->second.catches;
    if (!object(index).written->or_alter) {
      all.back().catches.emplace_back(
          "Run this as the table's owner. Replacing the table ends its Time Travel history, and loses any policy, tag "
          "or stream that was added outside this project.");
    }
  }
  all.append_range(alterations);
  return all;
}

std::vector<std::string> script_of(std::span<const Step> steps, bool with_catches) {
  std::vector<std::string> script;
  ddl::Context current;
  for (const Step& step : steps) {
    for (const std::string& text : with_catches ? step.catches : std::vector<std::string>())
      script.push_back(ddl::comment(text));
    if (step.rendered.empty() || is_misled(step, current)) {
      script.push_back(step.by_hand);
      continue;
    }
    const ddl::Context wanted = step.redefines ? step.context : ddl::Context{.role = step.context.role};
    script.append_range(wanted.statements(current));
    for (const auto part : {&ddl::Context::role, &ddl::Context::database, &ddl::Context::schema}) {
      if (!(wanted.*part).empty()) current.*part = wanted.*part;
    }
    script.push_back(step.sql);
  }
  return script;
}

std::optional<std::string> error_added_by(std::span<const Step> steps, const analysis::Analysis& analysis) {
  if (std::ranges::all_of(steps, &std::string::empty, &Step::rendered)) return std::nullopt;
  analysis::Overlay overlay;
  for (const Step& step : steps) {
    if (step.rendered.empty()) continue;
    const catalog::Session session = step.table ? step.table->session : catalog::Session{};
    overlay.scripts.added.push_back(
        {.project = session.project,
         .text = std::make_shared<const SourceFile>("savings.sql", step.rendered),
         .deployment = step.redefines ? session.script->deployment : project::Deployment::loose,
         .database = session.database,
         .schema = session.schema});
  }
  const std::vector<Finding> errors = ddl::added_errors(analysis.findings, analysis::trial(analysis, overlay).findings);
  return errors.empty() ? std::nullopt : std::optional(errors.front().message);
}

}  // namespace dtplan::optimize
