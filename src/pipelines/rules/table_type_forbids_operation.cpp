#include "pipelines/formats.h"
#include "pipelines/rule.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

bool is_event(const Object& table) { return table.modifier("EVENT") != nullptr; }

bool has_option_other_than(const Object& table, std::string_view key, std::string_view value) {
  const ast::Option* option = table.options.find(key);
  return option && !has_placeholder(option->value) && !equal_ignoring_case(option->value, value);
}

std::optional<Label> fault_in_definition(const World& world, const Object& table) {
  const ast::Create& create = *table.create;
  if (table.kind == Kind::hybrid_table) {
    if (table.temporary || is_transient(table, world))
      return Label{table.span,
                   "a hybrid table cannot be temporary or transient, nor be in a transient schema or database"};
    if (table.clustered) return Label{table.clustered, "a hybrid table cannot have a clustering key"};
    if (!create.copy_of && !create.unreadable && std::ranges::none_of(create.properties.keys, &ast::Key::primary))
      return Label{table.span, "a hybrid table needs a PRIMARY KEY"};
  }
  if (table.kind == Kind::external_table) {
    const ast::Option* format = table.options.find("FILE_FORMAT");
    const auto name = format ? named_format(*format) : std::nullopt;
    const Object* named = name ? world.index.find(lookup(Kind::file_format, *name, home_of(table))).object : nullptr;
    const std::vector<ast::Option> nested = format ? sql::nested_options(*format) : std::vector<ast::Option>();
    const ast::Option* type = named ? named->options.find("TYPE") : find_option(nested, "TYPE");
    if (type && equal_ignoring_case(type->value, "XML"))
      return Label{format->span, "an external table cannot read XML"};
  }
  if (table.modifier("ICEBERG") && table.modifier("TRANSIENT") &&
      has_option_other_than(table, "EXTERNAL_VOLUME", "SNOWFLAKE_MANAGED"))
    return Label{table.modifier("TRANSIENT")->span,
                 "only an Iceberg table in Snowflake's own storage can be transient"};
  for (const Link& link : table.kind == Kind::materialized_view ? world.under(table) : std::span<const Link>()) {
    if (link.object->kind == Kind::hybrid_table)
      return Label{link.span, "a materialized view cannot read a hybrid table"};
  }
  return std::nullopt;
}

using HybridTables = std::unordered_map<const Object*, std::vector<const Object*>>;  // by schema

HybridTables hybrid_tables(const World& world) {
  HybridTables tables;
  for (const Object& table : world.objects) {
    if (table.kind == Kind::hybrid_table && table.is_live() && table.schema)
      tables[&settled(*table.schema)].push_back(&table);
  }
  return tables;
}

bool holds_hybrid_table(const HybridTables& hybrids, const Object& schema, const Object& clone) {
  const auto held = hybrids.find(&schema);
  return held != hybrids.end() &&
         std::ranges::any_of(held->second, [&](const Object* table) { return !clone.site.precedes(table->site); });
}

std::string fault_in_clone(const World& world, const HybridTables& hybrids, const Object& clone, const Object& source) {
  if (clone.kind == Kind::schema) {
    const bool ignores = std::ranges::contains(clone.create->properties.flags, "HYBRID", &ast::Identifier::name);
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
  if (is_event(clone) != is_event(source)) return "an event table is cloned only to and from another";
  const auto is_lasting = [&](const Object& table) { return !table.temporary && !is_transient(table, world); };
  return is_lasting(clone) && !is_lasting(source) ? "a transient or temporary table cannot be cloned to a permanent one"
                                                  : "";
}

std::string fault_in_write(const Check& check, const Act& act, const Object& table) {
  using Verb = ast::Dml::Verb;
  if (act.is_ddl) return {};
  if (table.kind == Kind::external_table) return "an external table is read-only";
  if (is_event(table) &&
      (act.dml ? act.dml->verb != Verb::remove && act.dml->verb != Verb::truncate : act.effect == Effect::appends))
    return "the rows of an event table can only be read and deleted";
  if (table.kind == Kind::hybrid_table && act.within && act.within->kind == Kind::pipe)
    return "a pipe cannot load a hybrid table";
  // Outside a body, dml-on-dynamic-table says so.
  const model::Table* dynamic = act.within ? check.table(table) : nullptr;
  return dynamic && !dynamic->frozen ? "only its refreshes may change a dynamic table" : "";
}

std::string fault_in_swap(const Object& one, const Object& other) {
  return one.defined && other.defined && one.temporary != other.temporary
             ? "a temporary table can be swapped only with another"
             : "";
}

std::string fault_in_move(const Move& move) {
  if (!move.object || move.site.applied) return {};
  const Object& table = settled(*move.object);
  if (move.kind == Move::Kind::swap) return fault_in_swap(table, settled(*move.other));
  if (move.kind == Move::Kind::rename) return is_event(table) ? "an event table cannot be renamed" : "";
  return table.kind == Kind::hybrid_table ? "a hybrid table cannot be restored with UNDROP" : "";
}

void forbid(const Check& check, Confidence confidence, const Object& table, Span span, Span statement,
            const std::string& why) {
  if (!why.empty()) check.error(confidence, table, span, fmt("{} ({})", why, table.quoted())).statement = statement;
}

void check_act_on_types(const Check& check, const Act& act) {
  const Span statement = act.statement->span;
  for (const Touch& target : act.targets) {
    forbid(check, std::max(target.match, certain_if(!target.object->contested)), *target.object, act.head, statement,
           fault_in_write(check, act, *target.object));
  }
  if (act.effect == Effect::swaps)
    forbid(check, likely, *act.targets[0].object, act.head, statement,
           fault_in_swap(*act.targets[0].object, *act.targets[1].object));
  for (const Touch& read : act.reads) {
    if (read.moment && read.object->kind == Kind::hybrid_table &&
        (read.moment->key != "TIMESTAMP" || upper(read.moment->span.text()).starts_with("BEFORE"))) {
      forbid(check, read.match, *read.object, read.moment->span, statement,
             "a hybrid table travels in time only with AT (TIMESTAMP)");
    }
  }
  if (act.stage && act.stage->modifier("ICEBERG"))
    forbid(check, certain, *act.stage, act.dml->location->name.span, statement, "an Iceberg table has no table stage");
}

}  // namespace

void table_type_forbids_operation(const Check& check) {
  const HybridTables hybrids = hybrid_tables(check.world);
  for (const Object& table : check.world.objects) {
    if (!table.create || !table.is_worth_checking()) continue;
    if (const auto fault = fault_in_definition(check.world, table))
      forbid(check, certain, table, fault->span, table.site.statement, fault->text);
    if (!table.create->is_clone || !table.source || table.kind == Kind::stream) continue;
    const Object& source = settled(*table.source->object);
    forbid(check, std::max(table.source->match, table.source->object->current.match), source, table.source->span,
           table.site.statement, fault_in_clone(check.world, hybrids, table, source));
  }
  check.for_each_act([&](const Run&, const Act& act) { check_act_on_types(check, act); });
  for (const Move& move : check.world.moves) {
    if (move.object) forbid(check, certain, *move.object, move.span, move.site.statement, fault_in_move(move));
  }
}

}  // namespace dtplan::pipelines
