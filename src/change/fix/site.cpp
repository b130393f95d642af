#include "change/fix/site.h"
#include "resolve/date_parts.h"

namespace dtplan::change {
namespace {

std::vector<Span> unsteady_places(const resolve::Body& body) {
  std::vector<Span> places = body.sequence_values;
  for (const resolve::Call& call : body.calls) {
    const bool varies_by_itself =
        (call.result.varies && !call.arguments.varies && !call.is(knowledge::FunctionClass::clock)) ||
        (call.routine() && !call.routine()->immutable && !call.routine()->body);
    if (varies_by_itself) places.push_back(call.span());
  }
  for (const ast::TableOperator* applied : body.table_operators) {
    if (applied->kind == ast::TableOperator::Kind::sample) places.push_back(applied->keyword);
  }
  return places;
}

}  // namespace

Site::Site(const Side& its_side, const Object& defined, const Code& written, std::span<const Span> to_remove)
    : side(its_side),
      object(defined),
      body(*side.resolved.body(object)),
      code(written),
      blockers(to_remove),
      blockers_(Places<>::of(blockers, std::identity())),
      subqueries_(Places<>::of(body.subqueries, [](const ast::Subquery* subquery) { return subquery->query->span; })),
      unsteady_(Places<>::of(unsteady_places(body), std::identity())),
      blocks_(Places<const resolve::Block*>::of(body.blocks,
                                                [](const resolve::Block& block) { return block.syntax->span; })),
      reads_(Places<const resolve::Read*>::of(body.reads, &resolve::Read::span)),
      references_(Places<const ast::TableReference*>::of(body.references, &ast::TableReference::span)) {
  for (const resolve::Block& block : body.blocks) block_of_.try_emplace(block.syntax, &block);
  for (const resolve::Call& call : body.calls) {
    calls_.try_emplace(call.syntax, &call);
    const auto& arguments = call.syntax->arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (arguments[i].as<ast::Column>() && resolve::is_date_part(call.name, i)) date_parts_.insert(&arguments[i]);
    }
  }
  for (const ast::Query* inner : body.queries) {
    for (const ast::Cte& cte : inner->ctes) {
      if (const auto [entry, is_new] = ctes_.try_emplace(cte.name.name, &cte); !is_new) entry->second = nullptr;
    }
  }
}

const resolve::Call* Site::call_of(const ast::Expression& node) const {
  const auto found = calls_.find(node.as<ast::Call>());
  return found == calls_.end() ? nullptr : found->second;
}

const resolve::Read* Site::read_of(const ast::TableReference& table) const {
  const auto* named = std::get_if<ast::NamedTable>(&table.source);
  const auto* read = named ? reads_.at(named->name.span) : nullptr;
  return read ? *read : nullptr;
}

const ast::Cte* Site::only_cte_named(const std::string& name) const {
  const auto found = ctes_.find(name);
  return found == ctes_.end() ? nullptr : found->second;
}

}  // namespace dtplan::change
