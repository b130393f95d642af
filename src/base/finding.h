#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/source.h"

namespace dtplan {

// Both are ordered from the strongest to the weakest.
enum class Severity { error, warning, note };
enum class Confidence { certain, likely, unknown };

// What an error says will happen: its statement is refused, something stops working, or data is lost.
enum class Harm { refusal, breakage, loss };

std::string_view to_string(Severity severity);
std::string_view to_string(Confidence confidence);

// A place in the user's text with a short note about it, such as "first created here".
struct Label {
  Span span;
  std::string text;
};

struct Finding {
  std::string rule;  // the id of a page under rules/
  Severity severity = Severity::warning;
  Confidence confidence = Confidence::certain;
  std::string message;
  std::string help;                   // when empty, the rule's page supplies it
  std::string_view source;            // a link that replaces the rule page's; the text must outlive the finding
  std::string no_fix;                 // what kept a fix from being offered, once one has been looked for
  std::string object;                 // the name of what it is about, if anything
  Span span;                          // the narrowest thing at fault
  std::string label;                  // a few words to print under `span`
  std::vector<Label> trail;           // the way from the object's definition to `span`
  std::vector<Label> also;            // more places with the same fault
  std::vector<std::string> affected;  // other tables that suffer from the same cause
  Span statement;                     // the object's definition, where a waiver may stand
  std::optional<Harm> harm;           // when it is not the one on its rule's page
  bool is_regression = false;         // a change makes a table worse, so low confidence does not let it pass
  bool is_unsettled = false;          // a warning that would be an error if it were surer
};

}  // namespace dtplan
