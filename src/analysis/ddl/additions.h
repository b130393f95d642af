#pragma once

#include "analysis/ddl/spelling.h"
#include "analysis/ddl/unseen.h"

// Something added to a table or view after its CREATE, which is lost when it is dropped or replaced.
namespace dtplan::analysis::ddl {

struct Addition {
  enum class Kind {
    alteration,  // an ALTER that the catalog replays
    select,      // GRANT SELECT
    grant,       // any other GRANT or REVOKE, or one that may be on something else
    ownership,
    other,  // COMMENT ON, or an ALTER in a body
  };

  Kind kind = Kind::other;
  Name name;  // for ALL or FUTURE, the schema or database, with no object
  const project::Script* script = nullptr;
  Span span;
  Span grantee;  // the end of a grant, such as `TO ROLE analyst`
};

class Additions {
 public:
  Additions(std::span<const catalog::ParsedScript> scripts, const Spelling& spelling,
            const pipelines::Dataflow& dataflow);

  std::vector<Addition> to(const Name& name) const;
  bool has_moved(const Name& name) const { return moved_.contains(name); }  // by RENAME or SWAP

  const Unseen& unseen() const { return *unseen_; }

  // Each returns a phrase that says what would be lost, or null if nothing would.
  std::optional<std::string> stream_lost_with(const Name& name) const;
  std::optional<std::string> lost_by_redefining(const catalog::Object& object) const;

 private:
  std::map<std::string, std::vector<Addition>> by_object_;
  // Each stream's source and name, keyed by the last part of the source's name.
  std::multimap<std::string, std::pair<Name, Name>> streams_;
  std::set<Name> moved_;
  std::optional<Unseen> unseen_;
};

}  // namespace dtplan::analysis::ddl
