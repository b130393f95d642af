#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include "change/compare/side.h"
#include "change/fix/code.h"
#include "change/syntax/places.h"

namespace dtplan::change {

// A table or view to rewrite. Its tree's spans are the user's own text, token for token.
class Site {
 public:
  Site(const Side& its_side, const Object& defined, const Code& written, std::span<const Span> to_remove);

  const Side& side;
  const Object& object;
  const resolve::Body& body;
  const Code& code;
  std::span<const Span> blockers;  // those to remove; all lie in this definition

  const ast::Query& query() const { return *object.written->query; }
  bool is_blocked_at(Span span) const { return blockers_.at(span) != nullptr; }
  bool is_blocked_within(Span span) const { return blockers_.any_within(span); }
  bool is_in_subquery(Span span) const { return subqueries_.any_around(span); }  // of an expression

  // Whether it may give other rows when it is worked out twice, or in another place.
  bool is_unsteady(Span span) const { return unsteady_.any_within(span); }

  // Whether it is the unit of a call such as DATEADD(day, 1, d), which only looks like a column.
  bool is_date_part(const ast::Expression& node) const { return date_parts_.contains(&node); }

  const resolve::Block& block_of(const ast::Select& select) const { return *block_of_.at(&select); }
  const resolve::Call* call_of(const ast::Expression& node) const;
  const resolve::Read* read_of(const ast::TableReference& table) const;
  const ast::Cte* only_cte_named(const std::string& name) const;  // null when there are several

  auto blocks_within(Span span) const { return blocks_.within(span); }
  auto references_within(Span span) const { return references_.within(span); }

 private:
  Places<> blockers_;
  Places<> subqueries_;
  Places<> unsteady_;
  Places<const resolve::Block*> blocks_;
  Places<const resolve::Read*> reads_;
  Places<const ast::TableReference*> references_;
  std::unordered_map<const ast::Select*, const resolve::Block*> block_of_;
  std::unordered_map<const ast::Call*, const resolve::Call*> calls_;
  std::unordered_set<const ast::Expression*> date_parts_;
  std::map<std::string_view, const ast::Cte*> ctes_;
};

}  // namespace dtplan::change
