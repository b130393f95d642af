#pragma once

#include "change/compare/edits.h"

namespace dtplan::change {

// What deploying the change does to one object of the new side, by its own statements.
struct PlannedChange {
  enum class Kind {
    untouched,
    created,
    replaced,
    altered,   // in place: by CREATE OR ALTER, by ALTER, or by a tool
    withheld,  // its definition changed, but the deployment will not apply the change
  };

  Kind kind = Kind::untouched;
  const Object* origin = nullptr;   // the same object on the old side, even if it had another name
  Edits edits;                      // how it differs from `origin`
  std::string how;                  // a clause: "CREATE OR REPLACE runs"
  bool by_create_or_alter = false;  // its tool deploys it with CREATE OR ALTER, whatever its definition says
};

// Works out which statements a deployment runs, by the rules of each project's tool.
class Deployment {
 public:
  Deployment(const Side& old_side, const Side& new_side);

  const Side& before;
  const Side& after;

  const PlannedChange& planned(const Object& object) const { return planned_[object.id]; }
  bool runs_whole(const project::Script& script) const { return whole_.contains(&script); }
  const std::vector<const catalog::Action*>& actions() const { return actions_; }  // each ALTER and DROP that runs
  const std::vector<Finding>& findings() const { return findings_; }  // about migrations, and edits that are withheld
  std::vector<std::string> assumptions() const;

  // Whether the tool drops an object because its definition was removed. Explicit DROP statements are in `actions`.
  bool drops(const Object& old_object) const;

 private:
  void choose_migrations();
  void choose_actions();
  PlannedChange decide(const Object& object);
  bool is_cleared(const Object& object) const;

  std::vector<PlannedChange> planned_;  // by id
  std::set<const project::Script*> whole_;
  std::vector<const catalog::Action*> actions_;
  std::multimap<std::string, const ast::ObjectName*> cleared_;  // names that this deployment drops or replaces
  // From each new object to the old one, for renames that Terraform makes without any ALTER in the project.
  std::map<const Object*, const Object*> renamed_from_;
  std::set<const Object*> renamed_away_;
  std::vector<Finding> findings_;
};

Finding finding_about(const Object& object, std::string rule, Confidence confidence, std::string message);

}  // namespace dtplan::change
