#pragma once

#include <map>
#include <optional>
#include <string>
#include "change/fix/code.h"
#include "sql/ast/query.h"

namespace dtplan::change {

// How a select item's name is written; empty when it has none.
std::string written_name(const Code& code, const ast::SelectItem& item);
std::string stored_name(const ast::SelectItem& item);
Span span_of(const Code& code, const ast::SelectItem& item);  // with its alias

// What a position in GROUP BY or ORDER BY stands for, counted from 0.
std::optional<std::size_t> position_of(const ast::Expression& key);

using Aliases = std::multimap<std::string_view, const ast::SelectItem*>;  // namesakes in the order of the list

Aliases aliases_of(const ast::Select& select);

// Finds an expression among others that mean the same, however each is written.
class ExpressionIndex {
 public:
  // With `bare_names_match`, a column is the same with and without its qualifier.
  ExpressionIndex(const Code& code, bool bare_names_match) : code_(code), bare_names_match_(bare_names_match) {}

  void add(const ast::Expression& node);
  std::optional<std::size_t> find(const ast::Expression& node) const;  // the first, counted in the order of adding

 private:
  const Code& code_;
  bool bare_names_match_;
  std::size_t count_ = 0;
  std::map<std::string, std::size_t> by_meaning_;
  std::multimap<std::string_view, std::pair<const ast::Expression*, std::size_t>> columns_;
};

// Whether one is the other, with or without its qualifier.
bool same_column(const ast::Expression& a, const ast::Expression& b);

}  // namespace dtplan::change
