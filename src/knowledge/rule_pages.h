#pragma once

#include <span>
#include <string>
#include <string_view>

namespace dtplan::knowledge {

// rules/pages/GROUP/ID.md. Its format is described in rules/README.md.
struct RulePage {
  std::string_view id;
  std::string_view group;
  std::string_view text;

  std::string_view title() const;
  std::string_view field(std::string_view key) const;        // from the list under the title; empty when absent
  std::string_view section(std::string_view heading) const;  // as written
  std::string prose(std::string_view heading) const;         // the section's first paragraph, on one line
  std::string_view link() const;  // the first address in `source`; empty when it does not start with one
};

std::span<const RulePage> rule_pages();  // by id
const RulePage* find_rule(std::string_view id);

// The message for an id that has no page, with the nearest one that has.
std::string no_such_rule(std::string_view id);

}  // namespace dtplan::knowledge
