#pragma once

#include "change/compare/statements.h"
#include "change/compare/uses.h"

namespace dtplan::change {

// A name that exists before the deployment and not after it.
struct Removal {
  enum class How { dropped, renamed, no_longer_defined };

  How how = How::dropped;
  catalog::Kind kind = catalog::Kind::table;
  Name name;
  Name new_name;
  const Object* was = nullptr;              // on the old side; null if the project does not define it
  const catalog::Action* action = nullptr;  // the statement that does it, if there is one
};

class Removals {
 public:
  explicit Removals(const Deployment& deployment);

  const std::vector<Removal>& all() const { return all_; }

  struct Found {
    const Removal* removal = nullptr;
    Confidence confidence = Confidence::certain;
  };

  // The removal of the object that `use` names, or of its schema or database.
  Found find(const Use& use, const Object& user) const;

  // Whether a DROP in the change removes the object. If another loose file defines it, the analysis still lists it.
  bool drops(const Object& object) const;

  // Whether a script that drops something also drops or suspends this object.
  bool is_torn_down(const Object& object) const { return names(torn_down_, object); }

 private:
  using Statements = std::multimap<std::string, std::pair<catalog::Kind, Name>>;  // by the last part of the name

  void add_statements();
  void add_statement(const catalog::Action& action, const Statements& dropped_before);
  void add_lost_definitions();
  Found find_named(const Use& use, const Object& user) const;
  static bool names(const Statements& statements, const Object& object);

  const Deployment& deployment_;
  std::vector<Removal> all_;
  std::multimap<std::string, std::size_t> by_last_part_;
  Statements dropped_;
  Statements torn_down_;
};

// The name to print. A schema's Name has an empty middle part, which would print as `db..schema`.
Name shown_name(catalog::Kind kind, const Name& name);

// The files that were not fully understood, and so may hold definitions that dtplan did not see.
std::set<std::string_view> files_not_understood(const Side& side);

}  // namespace dtplan::change
