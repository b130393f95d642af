#include "pipelines/rule.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

bool is_event(const Object& table) { return table.modifier("EVENT") != nullptr; }

bool has_option_other_than(const Object& table, std::string_view key, std::string_view value) {
  const ast::Option* option = table.option(key);
  return option && !has_placeholder(option->value) && !equal_ignoring_case(option->value, value);
}

std::optional<Label> fault_in_definition(const Dataflow& dataflow, const Object& table) {
  const ast::Create& create = *table.written;
  if (table.kind == Kind::hybrid_table) {
    if (table.is_temporary() || dataflow.catalog.is_transient(table))
      return Label{table.span,
                   "a hybrid table cannot be temporary or transient, nor be in a transient schema or database"};
    if (table.clustered) return Label{table.clustered, "a hybrid table cannot have a clustering key"};
    if (!create.copy_of && !create.unreadable && std::ranges::none_of(create.properties.keys, &ast::Key::primary))
      return Label{table.span, "a hybrid table needs a PRIMARY KEY"};
  }
  if (table.kind == Kind::external_table) {
    const ast::Option* format = table.option("FILE_FORMAT");
    const auto name = format ? sql::named_format(*format) : std::nullopt;
    const Object* named =
        name ? dataflow.catalog.index().find(lookup(Kind::file_format, *name, home_of(table))).object : nullptr;
    const std::vector<ast::Option> nested = format ? sql::nested_options(*format) : std::vector<ast::Option>();
    const ast::Option* type = named ? named->option("TYPE") : sql::find_option(nested, "TYPE");
    if (type && equal_ignoring_case(type->value, "XML"))
      return Label{format->span, "an external table cannot read XML"};
  }
  if (table.modifier("ICEBERG") && table.modifier("TRANSIENT") &&
      has_option_other_than(table, "EXTERNAL_VOLUME", "SNOWFLAKE_MANAGED"))
    return Label{table.modifier("TRANSIENT")->span,
                 "only an Iceberg table in Snowflake's own storage can be transient"};
  for (const Link& link : table.kind == Kind::materialized_view ? dataflow.under(table) : std::span<const Link>()) {
    if (link.object->kind == Kind::hybrid_table)
      return Label{link.span, "a materialized view cannot read a hybrid table"};
  }
  return std::nullopt;
}

using HybridTables = std::unordered_map<const Object*, std::vector<const Object*>>;  // by schema

HybridTables hybrid_tables(const Dataflow& dataflow) {
  HybridTables tables;
  for (const Object& table : dataflow.catalog.all()) {
    if (table.kind != Kind::hybrid_table || !table.is_live()) continue;
    if (const Object* schema = dataflow.catalog.hierarchy().schema_of(table)) tables[schema].push_back(&table);
  }
  return tables;
}

bool holds_hybrid_table(const HybridTables& hybrids, const Object& schema, const Object& clone) {
  const auto held = hybrids.find(&schema);
  return held != hybrids.end() && std::ranges::any_of(held->second, [&](const Object* table) {
           return !clone.position.precedes(table->position);
         });
}

std::string fault_in_clone(const Dataflow& dataflow, const HybridTables& hybrids, const Object& clone,
                           const Object& source) {
  if (clone.kind == Kind::schema) {
    const bool ignores = std::ranges::contains(clone.written->properties.flags, "HYBRID", &ast::Identifier::name);
    return !ignores && holds_hybrid_table(hybrids, source, clone)
               ? "a schema with a hybrid table is cloned only with IGNORE HYBRID TABLES"
               : "";
  }
  if (!clone.is_table()) return {};
  if (clone.kind == Kind::hybrid_table || source.kind == Kind::hybrid_table) return "a hybrid table cannot be cloned";
  if (clone.kind == Kind::external_table || source.kind == Kind::external_table)
    return "an external table cannot be cloned";
  if (!source.defined) return {};
  if (source.modifier("ICEBERG") && has_option_other_than(source, "CATALOG", "SNOWFLAKE"))
    return "an Iceberg table with an outside catalog cannot be cloned";
  if (is_event(clone) != is_event(source)) return "an event table can be cloned only to or from another event table";
  const auto is_lasting = [&](const Object& table) {
    return !table.is_temporary() && !dataflow.catalog.is_transient(table);
  };
  return is_lasting(clone) && !is_lasting(source) ? "a transient or temporary table cannot be cloned to a permanent one"
                                                  : "";
}

std::string fault_in_write(const Check& check, const Step& step, const Object& table) {
  using Verb = ast::Dml::Verb;
  if (!step.dml) return {};
  if (table.kind == Kind::external_table) return "an external table is read-only";
  if (is_event(table) && step.dml->verb != Verb::remove && step.dml->verb != Verb::truncate)
    return "the rows of an event table can only be read and deleted";
  if (table.kind == Kind::hybrid_table && step.within && step.within->kind == Kind::pipe)
    return "a pipe cannot load a hybrid table";
  // Only for a statement in a body. The rule dml-on-dynamic-table reports those in scripts.
  const model::Table* dynamic = step.within ? check.table(table) : nullptr;
  return dynamic && !dynamic->frozen ? "only its refreshes may change a dynamic table" : "";
}

std::string fault_in_swap(const Object& one, const Object& other) {
  return one.defined && other.defined && one.is_temporary() != other.is_temporary()
             ? "a temporary table can be swapped only with another"
             : "";
}

std::string fault_in_move(const Action& move) {
  if (move.position.applied) return {};
  const Object& table = referent_of(*move.object);
  if (move.verb == Action::Verb::swap) return fault_in_swap(table, referent_of(*move.other));
  if (move.verb == Action::Verb::rename) return is_event(table) ? "an event table cannot be renamed" : "";
  return table.kind == Kind::hybrid_table ? "a hybrid table cannot be restored with UNDROP" : "";
}

void forbid(const Check& check, Confidence confidence, const Object& table, Span span, Span statement,
            const std::string& why, bool is_settled = true) {
  if (!why.empty())
    check.error_if(is_settled, confidence, table, span, fmt("{} ({})", why, table.quoted())).statement = statement;
}

void check_step_on_types(const Check& check, const Step& step) {
  const Span statement = step.statement->span;
  for (const Access& target : step.targets) {
    forbid(check, target.match, *target.object, step.head, statement, fault_in_write(check, step, *target.object),
           !target.object->contested);
  }
  if (step.effect == Effect::swaps)
    forbid(check, likely, *step.targets[0].object, step.head, statement,
           fault_in_swap(*step.targets[0].object, *step.targets[1].object));
  for (const Access& read : step.reads) {
    if (read.moment && read.object->kind == Kind::hybrid_table &&
        (read.moment->key != "TIMESTAMP" || upper(read.moment->span.text()).starts_with("BEFORE"))) {
      forbid(check, read.match, *read.object, read.moment->span, statement,
             "a hybrid table supports Time Travel only with AT (TIMESTAMP)");
    }
  }
  if (step.stage && step.stage->modifier("ICEBERG"))
    forbid(check, certain, *step.stage, step.dml->location->name.span, statement,
           "an Iceberg table has no table stage");
}

}  // namespace

void table_type_forbids_operation(const Check& check) {
  const HybridTables hybrids = hybrid_tables(check.dataflow);
  for (const Object& table : check.catalog.all()) {
    if (!table.written || !table.is_worth_checking()) continue;
    if (const auto fault = fault_in_definition(check.dataflow, table))
      forbid(check, certain, table, fault->span, table.statement, fault->text);
    if (!table.written->is_clone || !table.source || table.kind == Kind::stream) continue;
    const Object& source = referent_of(*table.source->object);
    forbid(check, std::max(table.source->match, table.source->object->current.match), source, table.source->span,
           table.statement, fault_in_clone(check.dataflow, hybrids, table, source));
  }
  check.for_each_step([&](const Run&, const Step& step) { check_step_on_types(check, step); });
  for (const Action& move : check.catalog.actions()) {
    if (move.is_move() && move.object)
      forbid(check, certain, *move.object, move.place(), move.statement->span, fault_in_move(move));
  }
}

}  // namespace dtplan::pipelines
