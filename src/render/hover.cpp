#include "render/hover.h"

#include <algorithm>

#include "analysis/explanation.h"
#include "analysis/names/calls.h"
#include "analysis/view_explanation.h"
#include "analysis/views.h"
#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "render/plan/table_capacity.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

class Hover {
 public:
  using Occurrence = analysis::names::Occurrence;
  using Kind = analysis::names::Symbol::Kind;

  Hover(const analysis::Analysis& analysis, analysis::names::Names& names, Page::Markup markup)
      : analysis_(analysis), names_(names), page_(markup, {}, ShortNames(analysis, {})) {}

  std::string text(const Occurrence& name) {
    const analysis::names::Symbol& symbol = name.symbol;
    const std::string quoted = quote_identifier(symbol.name);
    if (name.call) {
      add_call(name);
    } else if (symbol.kind == Kind::column) {
      add_column(name);
    } else if (symbol.kind == Kind::object && symbol.object) {
      add_object(*symbol.object);
    } else if (symbol.kind == Kind::object) {
      page_.title(fmt("`{}`", symbol.table.text()));
      page_.paragraph("The project does not define it.");
    } else {
      page_.title(fmt("{} `{}`",
                      symbol.kind == Kind::cte     ? "CTE"
                      : symbol.kind == Kind::alias ? "Alias"
                                                   : "Ephemeral model",
                      quoted));
      add_local_columns(name);
    }
    return page_.text();
  }

 private:
  static constexpr std::size_t most_listed = 8;

  static std::string listed(std::vector<std::string> items) {
    const std::size_t rest = items.size() - std::min(items.size(), most_listed);
    items.resize(items.size() - rest);
    return join(items, ", ") + (rest > 0 ? fmt(" and {} more", rest) : "");
  }

  void add_objects(std::string_view topic, const analysis::Objects& objects) {
    if (objects.empty()) return;
    page_.bullet(
        fmt("{}: {}", topic, listed({std::from_range, objects | std::views::transform(&catalog::Object::quoted)})));
  }

  void add_reason(const model::Reason& reason, std::string_view lead) {
    page_.bullet(fmt("{}: {}{}", lead, reason.message, reason.span ? fmt(" ({})", describe(reason.span)) : ""));
  }

  void add_object(const catalog::Object& object) {
    std::string kind(catalog::to_string(object.kind));
    kind.front() = upper(kind.front());
    const auto& tables = analysis_.pipeline.tables;
    const auto table = std::ranges::find(tables, object.id, &model::Table::object);
    if (table != tables.end()) return add_dynamic_table(static_cast<std::size_t>(table - tables.begin()));
    page_.title(fmt("{} {}", kind, object.quoted()));
    if (object.local) page_.bullet("It is made when a task or a procedure runs");
    if (object.kind == catalog::Kind::view && !object.local) add_view(object);
    if (object.kind == catalog::Kind::stream && object.counts()) add_stream(object);
    if (object.kind == catalog::Kind::task && object.counts()) add_task(object);
    if (object.kind >= catalog::Kind::stream) return;
    if (const auto stored = object.local ? std::nullopt : analysis::stored_index(analysis_, object))
      add_objects("Written by", analysis::StoredView(analysis_, *stored).writers);
    const auto& relation = analysis_.compilation->resolved.relation(object);
    std::vector<std::string> columns;
    for (const auto& column : relation ? relation->columns : std::span<const resolve::Relation::Column>())
      columns.push_back(column.name);
    add_column_list(std::move(columns), !relation || relation->open);
  }

  void add_column_list(std::vector<std::string> columns, bool is_open) {
    std::erase(columns, "");
    for (std::string& column : columns) column = fmt("`{}`", quote_identifier(column));
    page_.bullet(columns.empty() ? "Columns: not known"
                                 : fmt("Columns: {}{}", listed(columns), is_open ? "; there may be others" : ""));
  }

  void add_local_columns(const Occurrence& name) {
    const resolve::Tree& tree = names_.bound(*name.unit)->tree;
    const auto add = [&](resolve::ScanId id) {
      std::vector<std::string> columns;
      for (const resolve::ColumnId column : tree[id].columns) columns.emplace_back(tree[column].name);
      if (const auto* table = tree[id].as<resolve::TableScan>()) page_.bullet(fmt("Of `{}`", table->name.text()));
      add_column_list(std::move(columns), tree[id].open);
    };
    for (const resolve::Scan& scan : tree.scans) {
      if (scan.as<resolve::AliasScan>() && scan.span == name.extent) return add(scan.id);
      for (const resolve::Source& source : scan.from() ? scan.from()->sources : std::span<const resolve::Source>()) {
        if (source.span == name.symbol.span) return add(source.scan);
      }
    }
    for (const auto& [scan, query] : tree.all<resolve::QueryScan>()) {
      for (const auto& cte : query.ctes) {
        if (cte.syntax->name.span == name.symbol.span && cte.syntax->columns.empty()) return add(cte.query);
      }
    }
  }

  void add_dynamic_table(std::size_t index) {
    const TableView view(analysis_, index);
    const analysis::Explanation explanation = analysis::explain(analysis_, index);
    page_.title(fmt("Dynamic table `{}`: {}", view.table.name.text(), view.mode().text));
    for (const analysis::Cause& cause : explanation.causes | std::views::take(3)) {
      add_reason(*cause.reason, cause.table == index
                                    ? "Why"
                                    : fmt("Why, in `{}`", analysis_.pipeline.tables[cause.table].name.text()));
    }
    if (explanation.causes.empty() && !explanation.grounds.empty()) page_.bullet("Why: " + explanation.grounds.front());
    for (const Fact& fact : capacity_facts(analysis_, index)) {
      if (fact.topic == "Lag" || fact.topic == "Peak lag" || fact.topic == "Schedule" || fact.topic == "Cost")
        page_.bullet(fmt("{}: {}", fact.topic, fact.text));
    }
    if (!explanation.dragged.empty())
      page_.bullet(fmt("It makes {} FULL", counted(explanation.dragged.size(), "other table")));
  }

  void add_view(const catalog::Object& object) {
    if (object.unreadable) return page_.bullet("Its definition could not be read, so what it passes on is not known");
    const analysis::ViewExplanation view = analysis::explain_view(analysis_, object);
    for (const model::Reason& reason : view.obstacles | std::views::take(most_listed))
      add_reason(reason, fmt("Passes on ({})", to_string(reason.obstacle)));
    if (view.obstacles.empty()) page_.bullet("Passes on no obstacle to incremental refresh");
    std::vector<std::string> tables;
    for (const std::size_t index : view.tables) {
      const TableView table(analysis_, index);
      tables.push_back(fmt("`{}` is {}", table.table.name.text(), table.mode().text));
    }
    if (!tables.empty()) page_.bullet("Over it: " + listed(tables));
  }

  void add_stream(const catalog::Object& object) {
    const analysis::StreamView stream(analysis_, object);
    if (stream.source) page_.bullet(fmt("On {}; mode: {}", stream.source->quoted(), stream.mode));
    add_objects("Consumed by", stream.consumers);
    if (const auto seconds = stream.stale_after_seconds())
      page_.bullet(fmt("Stale after {} unconsumed", format_duration(*seconds)));
  }

  void add_task(const catalog::Object& object) {
    const analysis::TaskView task(analysis_, analysis::task_index(analysis_, object));
    page_.bullet(fmt("State: {}", task.state()));
    page_.bullet("Runs: " + task.when());
    if (task.credits && task.credits->high > 0) page_.bullet("Cost: " + figure_text(*task.credits, "credits a month"));
    add_objects("Followed by", task.children());
  }

  void add_sources(std::string_view topic, const std::vector<analysis::names::TableColumn>& columns) {
    std::set<std::string> shown;
    for (const auto& [object, table, column] : columns)
      shown.insert(fmt("`{}.{}`", page_.names()(table), quote_identifier(column)));
    page_.bullet(fmt("{}: {}", topic, listed({shown.begin(), shown.end()})));
  }

  void add_column(const Occurrence& name) {
    resolve::Type type;
    bool is_nullable = true;
    if (name.column) {
      const resolve::Bound& bound = *names_.bound(*name.unit);
      type = bound.types[*name.column];
      is_nullable = bound.nullability[*name.column] == resolve::Nullability::nullable;
    } else if (const auto relation =
                   name.relation ? analysis_.compilation->resolved.relation(*name.relation) : nullptr) {
      const auto column = std::ranges::find(relation->columns, name.symbol.name, &resolve::Relation::Column::name);
      if (column != relation->columns.end()) std::tie(type, is_nullable) = std::tie(column->type, column->nullable);
    }
    page_.title(fmt("Column `{}`: {}, {}", quote_identifier(name.symbol.name),
                    type.is_known() ? to_string(type) : "type not known", is_nullable ? "may be NULL" : "never NULL"));
    if (!name.symbol.is_sure) page_.bullet("dtplan is not sure which column this name refers to");
    const auto inputs = names_.inputs_of(name);
    if (inputs.empty()) return;
    const auto sources = names_.sources_of(inputs);
    add_sources("From", inputs);
    if (std::set(std::from_range, sources) != std::set(std::from_range, inputs)) add_sources("Sources", sources);
  }

  static std::string verdict_text(const std::vector<model::Reason>& reasons) {
    if (reasons.empty()) return "incremental";
    const std::string_view hedge = reasons.front().confidence == Confidence::certain ? "" : " (likely)";
    switch (reasons.front().obstacle) {
      case model::Obstacle::forbidden: return fmt("not allowed in a dynamic table{}", hedge);
      case model::Obstacle::unknown: return "not known";
      case model::Obstacle::doubt: return "probably incremental";
      case model::Obstacle::slow: return "incremental, but slow";
      default: return fmt("needs a full refresh{}", hedge);
    }
  }

  // Whether a call is too complex for AUTO is decided for a whole table, so judge_call() does not report it.
  const model::Reason* complexity_at(Span call) const {
    for (const model::Table& table : analysis_.pipeline.tables) {
      for (const model::Reason& reason : table.obstacles) {
        if (reason.obstacle == model::Obstacle::complex && analysis::names::is_same_place(reason.span, call))
          return &reason;
      }
    }
    return nullptr;
  }

  void add_call(const Occurrence& name) {
    const analysis::names::CallVerdicts verdicts = analysis::names::judge_call(names_, name);
    const resolve::Call& call = *names_.bound(*name.unit)->tree[name.call.value()].as<resolve::Call>();
    const bool is_unknown = call.is_unknown() && call.overrule == resolve::Overrule::none && !call.yields_table();
    const std::string here = is_unknown ? "not known" : verdict_text(verdicts.reasons);
    const bool depends = !is_unknown && std::ranges::any_of(verdicts.by_clause, [&](const auto& other) {
      return verdict_text(other.reasons) != here;
    });
    const model::Reason* complexity = complexity_at(name.extent);
    page_.title(
        fmt("Function `{}`: {}{}{}", call.name, here, depends ? " here" : "", complexity ? "; AUTO chooses FULL" : ""));
    if (complexity) page_.bullet("Why: " + complexity->message);
    for (const model::Reason& reason : verdicts.reasons | std::views::take(3)) page_.bullet("Why: " + reason.message);
    for (const auto& [clause, reasons] : verdicts.by_clause) {
      if (depends) page_.bullet(fmt("In {}: {}", clause, verdict_text(reasons)));
    }
  }

  const analysis::Analysis& analysis_;
  analysis::names::Names& names_;
  Page page_;
};

}  // namespace

std::string hover_text(const analysis::Analysis& analysis, analysis::names::Names& names,
                       const analysis::names::Occurrence& name, Page::Markup markup) {
  return Hover(analysis, names, markup).text(name);
}

}  // namespace dtplan::render
