#pragma once

#include <map>

#include "analysis/completion/completion.h"

namespace dtplan::analysis::completion {

// Collects the offers that fit what has been typed of a word, and spells them as the user does.
class Offers {
 public:
  static constexpr std::size_t most = 200;

  struct Style {
    bool lower_names = true;
    bool lower_keywords = false;
    std::map<std::string, std::string> templates;  // how the file writes a name that a template gives
  };

  // `typed` may start with a quote.
  Offers(std::string_view typed, Style style);

  char quote() const { return quote_; }  // or 0
  bool fits(std::string_view name) const;
  bool starts(std::string_view name) const;

  // Empty for a name that this file has no way to write.
  std::string name(std::string_view stored) const;
  std::string last_part(std::string_view stored) const;  // like name(), but quoted if the user typed a quote
  std::string keyword(std::string_view word) const;

  void add(Offer offer);  // ignores one that does not match what was typed
  Completions finish(Span replaced) &&;

 private:
  char quote_ = 0;
  std::string typed_;
  Style style_;
  std::vector<Offer> offers_;
};

}  // namespace dtplan::analysis::completion
