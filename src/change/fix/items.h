#pragma once

#include "change/fix/definition.h"

namespace dtplan::change {

// How a select item's name is written; empty when it has none.
std::string written_name(const rewrite::Code& code, const ast::SelectItem& item);
std::string stored_name(const ast::SelectItem& item);

// A name for an unnamed value, such as "max_paid_on" for MAX(paid_on). Empty if no good name can be made.
std::string descriptive_name(const Definition& definition, const Expression& value);

// Text as the user wrote it: the last part of a dotted name, and the `o` that qualifies a table's columns in `o.id`.
std::string_view last_word(const Code& code, Span name);
std::string qualifier_of(const Code& code, const resolve::Source& source);

// `name` with a suffix on its last part, in that part's letter case and within its quotes.
std::string with_suffix(std::string_view name, std::string_view suffix);

}  // namespace dtplan::change
