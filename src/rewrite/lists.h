#pragma once

#include "rewrite/code.h"

namespace dtplan::rewrite {

// A comma-separated list, such as a select list. Edits keep its layout, and keep each comment beside its item.
class List {
 public:
  List(const Code& code, std::vector<Span> items);

  bool has_own_lines() const;
  std::string comment_beside(std::size_t index) const;  // the comment at the end of the item's line, if any

  // The comment lines above a removed item. Empty if they also head an item that stays.
  std::vector<std::string> heading(std::size_t index, const std::vector<bool>& removed) const;

  // Removes items with their own comments, and appends the `added` ones. The result must have at least one item.
  std::vector<Edit> edits(const std::vector<bool>& removed, std::span<const std::string> added) const;

 private:
  Span comma_after(std::size_t index) const;
  bool takes_heading(std::size_t index, const std::vector<bool>& removed) const;
  Span with_its_lines(Span span, bool takes_heading) const;
  void append(std::size_t last, std::span<const std::string> added, std::vector<Edit>& edits) const;

  const Code& code_;
  std::vector<Span> items_;
  bool commas_lead_ = false;  // the list puts each comma at the start of a line
};

}  // namespace dtplan::rewrite
