#pragma once

#include "pipelines/dataflow.h"

namespace dtplan::analysis::ddl {

// Finds text that looks like a statement on a table but that dtplan did not analyse. It may be in a template branch
// that was not taken, a string, a non-SQL body or a skipped statement, or name its table by a variable. False positives
// are preferred to misses.
class Unseen {
 public:
  using Starts = std::set<std::pair<const SourceFile*, std::uint32_t>>;

  // `known` holds the starts of the statements that the caller has read itself.
  Unseen(std::span<const catalog::ParsedScript> scripts, const pipelines::Dataflow& dataflow, Starts known);

  enum class Effect {
    alters,   // ALTER, COMMENT ON, CREATE STREAM, a new owner
    touches,  // any other grant, or new rows
    clears,
    clears_container,  // a whole schema or database
    retains,           // sets the retention of a schema, a database or the account
  };

  // The first statement that may have one of the effects on `table`. An analysed statement that clears a schema or
  // database does not count if `companion` is in there too.
  Span find(const Name& table, std::initializer_list<Effect> effects, const Name& companion = {}) const;

 private:
  struct Mention {
    Effect effect = Effect::alters;
    Span span;
    bool is_replayed = false;
    std::string prefix;                 // in upper case; the whole name if there is no suffix
    std::optional<std::string> suffix;  // for a partly unknown name: `_RAW` in `{{ x }}_RAW`
    // For an analysed statement on a templated name, that name. The table of exactly this name is not a match, since
    // the analysis already covers it.
    std::string own_name;

    bool may_name(const std::string& name) const;
  };
  class Reader;

  Starts replayed_;
  Starts traced_;  // the statements of bodies
  std::vector<Mention> mentions_;
};

}  // namespace dtplan::analysis::ddl
