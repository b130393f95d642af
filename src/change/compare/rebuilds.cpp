#include "change/compare/rebuilds.h"

#include <algorithm>

#include "base/text.h"
#include "change/compare/predicate.h"

// The rules follow https://docs.snowflake.com/en/user-guide/dynamic-tables/modify; docs/pre-merge.md lists them.
namespace dtplan::change {
namespace {

using catalog::Kind;
using model::Verdict;

const catalog::Policy* lifecycle_of(const Object& object) {
  const auto found = std::ranges::find(object.policies, ast::Policy::Kind::other, &catalog::Policy::kind);
  return found == object.policies.end() ? nullptr : &*found;
}

// Whether some SELECT has a `*` and at least `fewest_items` items.
bool selects_star(const resolve::Tree& tree, std::size_t fewest_items = 1) {
  for (const auto& [scan, select] : tree.all<resolve::SelectScan>()) {
    const auto& items = select.syntax->items;
    const auto is_star = [](const ast::SelectItem& item) { return item.value.as<ast::Star>() != nullptr; };
    if (items.size() >= fewest_items && std::ranges::any_of(items, is_star)) return true;
  }
  return false;
}

// Finds why a table that exists before and after the change reinitializes, if it does.
class Survivor {
 public:
  Survivor(const Deployment& deployment, const SourceChanges& sources, const model::Table& was, const model::Table& is)
      : deployment_(deployment),
        after_(deployment.after),
        sources_(sources),
        was_(was),
        is_(is),
        object_(after_.object(is.object)),
        planned_(deployment.planned(object_)) {}

  std::string cause() const {
    if (planned_.kind == PlannedChange::Kind::replaced) return planned_.how;
    if (std::string own = by_own_edits(); !own.empty())
      return planned_.kind == PlannedChange::Kind::untouched ? own : fmt("{}, and {}", planned_.how, own);
    if (is_.custom) return {};
    for (const auto cause : {&Survivor::by_replaced_input, &Survivor::by_altered_source, &Survivor::by_policy_lookup}) {
      if (std::string found = (this->*cause)(); !found.empty()) return found;
    }
    return {};
  }

 private:
  bool is_replaced(const Object& object) const {
    const PlannedChange& planned = deployment_.planned(object);
    const bool redefined = planned.kind == PlannedChange::Kind::altered && planned.edits.query &&
                           (object.kind == Kind::view || object.kind == Kind::function);
    return object.kind != Kind::dynamic_table && (planned.kind == PlannedChange::Kind::replaced || redefined);
  }

  std::string by_own_edits() const {
    const Edits& edits = planned_.edits;
    if (planned_.kind == PlannedChange::Kind::withheld && !is_.managed_by_dbt) return {};
    if (planned_.kind == PlannedChange::Kind::altered) {
      if (edits.query || edits.columns)
        return edits.query ? "a changed query is recomputed from scratch"
                           : "changed columns are recomputed from scratch";
      const bool states_mode = edits.mode && is_.declared_mode != model::Mode::automatic;
      const bool was_full = was_.outcome.verdict == Verdict::full;
      if (states_mode && was_full != (is_.declared_mode == model::Mode::full))
        return was_full ? "it leaves FULL mode" : "it enters FULL mode";
    }
    if (edits.frozen && planned_.origin->frozen) {
      const Trend region = object_.frozen ? trend(*planned_.origin->frozen, *object_.frozen) : Trend::down;
      if (region != Trend::up)
        return fmt("its frozen region is {}", !object_.frozen         ? "removed"
                                              : region == Trend::down ? "shrunk"
                                                                      : "reshaped");
    }
    return by_lifecycle_policy();
  }

  std::string by_lifecycle_policy() const {
    const catalog::Policy* was = lifecycle_of(*planned_.origin);
    const catalog::Policy* is = lifecycle_of(object_);
    if (!was && !is) return {};
    if (!was || !is) return fmt("its storage lifecycle policy is {}", is ? "added" : "removed");
    if (was->name != is->name) return "its storage lifecycle policy is changed";
    const Object* policy = after_.catalog.index().find(Kind::policy, is->name, object_.session.project).object;
    const Object* old = policy ? deployment_.planned(*policy).origin : nullptr;
    if (!old || !old->body || !policy->body) return {};
    const Trend expired = trend(*old->body, *policy->body);
    if (expired == Trend::same || expired == Trend::up) return {};
    return fmt("its storage lifecycle policy {}", expired == Trend::down ? "keeps rows for longer" : "is changed");
  }

  std::string by_replaced_input() const {
    for (const std::size_t id : after_.analysis.pipeline.dependencies_of(is_)) {
      const Object& input = after_.object(id);
      if (!is_replaced(input)) continue;
      return fmt("it uses the {} `{}`, which is replaced{}", catalog::to_string(input.kind), input.name.text(),
                 input.kind == Kind::view       ? ""
                 : input.kind == Kind::function ? "; its refreshes may fail instead"
                                                : "; its refreshes fail instead if change tracking is lost");
    }
    return {};
  }

  std::string by_altered_source() const {
    if (sources_.empty()) return {};
    const auto readers = after_.definitions_under(is_);
    for (const Object* reader : readers) {
      const resolve::Bound* body = after_.tree_of(*reader);
      for (const resolve::Read& read : body->operators.reads) {
        const auto found = sources_.find(read.name);
        if (found == sources_.end() || (read.object && read.object->kind == Kind::dynamic_table)) continue;
        const SourceChange& source = found->second;
        const std::string name = read.name.text();
        if (source.policy_changed && was_.outcome.verdict != Verdict::full)
          return fmt("a masking or row access policy on `{}` is added or removed", name);
        const bool through_star = selects_star(body->tree) && selects_star(after_.tree_of(*readers.front())->tree);
        std::set<std::string> named;
        if (!source.readded.empty()) {
          for (const Object* object : readers) named.merge(columns_named(after_.tree_of(*object)->tree, read.name));
        }
        for (const std::string& column : source.readded) {
          if (through_star || named.contains(column))
            return fmt("the column {} of `{}` is dropped and added again", quote_identifier(column), name);
        }
        if (through_star && !source.gained_with_default.empty())
          return fmt("`{}`, which it reads with *, gains a column with a DEFAULT", name);
        if (through_star && !source.gained.empty() && selects_star(body->tree, 2))
          return fmt("`{}`, which it reads with * beside other columns, gains a column", name);
      }
    }
    return {};
  }

  std::string by_policy_lookup() const {
    const auto has_policies = [&](std::size_t id) { return !after_.object(id).policies.empty(); };
    if (std::ranges::none_of(after_.analysis.pipeline.dependencies_of(is_), has_policies)) return {};
    for (const Object* reader : after_.definitions_under(is_)) {
      const resolve::Bound* body = after_.tree_of(*reader);
      for (const resolve::Read& read : body->operators.reads) {
        if (!read.object) continue;
        for (const catalog::Policy& policy : read.object->policies) {
          const Object* definition =
              after_.catalog.index().find(Kind::policy, policy.name, reader->session.project).object;
          const resolve::Bound* rule = definition ? after_.tree_of(*definition) : nullptr;
          if (!rule || !(policy.column.empty() || selects_star(body->tree) ||
                         columns_named(body->tree, read.name).contains(policy.column)))
            continue;
          for (const resolve::Read& lookup : rule->operators.reads) {
            if (lookup.object && is_replaced(*lookup.object))
              return fmt("`{}`, which the policy `{}` on its source looks up, is replaced", lookup.name.text(),
                         policy.name.text());
          }
        }
      }
    }
    return {};
  }

  const Deployment& deployment_;
  const Side& after_;
  const SourceChanges& sources_;
  const model::Table& was_;
  const model::Table& is_;
  const Object& object_;
  const PlannedChange& planned_;
};

}  // namespace

std::vector<std::string> rebuild_causes(const Deployment& deployment, const SourceChanges& sources) {
  const Side& after = deployment.after;
  const auto& tables = after.analysis.pipeline.tables;
  std::vector<std::string> causes(tables.size());
  // For each table, the replaced table that makes it reinitialize: itself, or one upstream.
  std::vector<const model::Table*> replaced_above(tables.size());
  for (const std::size_t index : after.analysis.evaluation.graph.order) {
    const model::Table& table = tables[index];
    const PlannedChange& planned = deployment.planned(after.object(table.object));
    const model::Table* was = planned.origin ? deployment.before.table(*planned.origin) : nullptr;
    if (planned.kind == PlannedChange::Kind::replaced) replaced_above[index] = &table;
    if (!was) continue;
    causes[index] = Survivor(deployment, sources, *was, table).cause();

    // Use the deployed mode, unless the change sets another.
    const bool is_full = planned.edits.mode && table.declared_mode != model::Mode::automatic
                             ? table.declared_mode == model::Mode::full
                             : was->outcome.verdict == Verdict::full;
    if (is_full || table.custom || replaced_above[index]) continue;
    for (const model::Input& input : table.inputs) {
      const model::Table* root =
          input.kind == model::Input::Kind::dynamic_table ? replaced_above[input.index] : nullptr;
      if (!root) continue;
      replaced_above[index] = root;
      if (causes[index].empty())
        causes[index] = fmt("it is incremental and {} `{}`, which is replaced",
                            root == &tables[input.index] ? "reads" : "lies below", root->name.text());
    }
  }
  return causes;
}

}  // namespace dtplan::change
