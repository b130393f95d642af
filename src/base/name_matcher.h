#pragma once

#include <array>
#include <expected>

#include "base/flat_containers.h"
#include "base/name.h"

namespace dtplan {

// Finds what a user means by a name, on the command line or in the settings: any unambiguous tail of it, in any letter
// case, perhaps after "KIND:", "PROJECT:" or both.
class NameMatcher {
 public:
  struct Candidate {
    std::size_t index = 0;  // chosen by the caller, and returned for a match
    Name name;
    std::string_view project;
    std::string_view kind;
    bool preferred = false;  // if a preferred candidate matches, the others are left out
  };

  // More than one index only for candidates that nothing tells apart. The error lists the names that would do.
  using Result = std::expected<std::vector<std::size_t>, std::string>;

  explicit NameMatcher(std::string_view noun) : noun_(noun) {}
  void add(Candidate candidate);

  Result find(std::string_view typed) const;
  Result find(const Name& typed, std::string_view qualifier = {}) const;
  bool matches_any(const Name& typed, std::string_view qualifier = {}) const;

  // Whether a name stands for many: it has a `*`, and no candidate is called just that.
  bool is_pattern(const Name& typed, std::string_view qualifier = {}) const;

  // All that a pattern matches. It is an error if there are none.
  Result find_all(const Name& pattern, std::string_view qualifier = {}) const;

  // Finds an object by its full name in the account. The project may know only the end of that name, such as
  // MARTS.SALES for SHOP.MARTS.SALES. If several fit in that way, only exact matches are returned.
  std::vector<std::size_t> find_deployed(const Name& name, std::string_view project) const;

 private:
  using Candidates = std::vector<const Candidate*>;

  Candidates namesakes(const Name& name) const;
  Candidates best_matches(const Name& typed, std::string_view qualifier) const;
  std::string hint_for(const Name& typed) const;

  std::string_view noun_;
  std::vector<Candidate> candidates_;
  ListsByName<std::size_t> by_last_part_;  // in upper case
};

// In a pattern, `*` is any run of characters within one part. As in a name, the first parts may be left out.
bool has_wildcard(const Name& typed);
bool fits_pattern(const Name& name, const Name& pattern);
std::string pattern_text(const Name& pattern);

// Ranks names and patterns that match the same object: the more specific one compares greater. Names without a `*` are
// all equal, and beat any pattern.
struct Closeness {
  Closeness(const Name& typed, std::string_view qualifier);
  auto operator<=>(const Closeness&) const = default;

  bool is_exact;
  std::array<std::size_t, 4> spelt_out{};  // characters of the object, the schema, the database and the qualifier
  std::string text;                        // breaks ties, so that the order in a file does not matter
};

// "finance:marts.sales" as "finance" and "marts.sales". The first is empty when there is no colon.
std::pair<std::string_view, std::string_view> split_qualifier(std::string_view typed);

}  // namespace dtplan
