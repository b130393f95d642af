#pragma once

#include <map>
#include <set>

#include "analysis/analysis.h"
#include "analysis/compilation.h"

namespace dtplan::change {

using catalog::Object;

// One analysis, with the look-ups that comparing and fixing need.
class Side {
 public:
  explicit Side(const analysis::Analysis& given);

  const analysis::Analysis& analysis;
  const catalog::Catalog& catalog;
  const resolve::Resolved& resolved;

  // Objects that are neither dropped nor superseded. live() leaves out tasks, procedures, stages and the like.
  const std::vector<const Object*>& live() const { return live_; }
  const std::vector<const Object*>& everything() const { return everything_; }
  bool is_running(const Object& task) const { return running_tasks_.contains(task.id); }
  const Object& object(std::size_t id) const { return *objects_[id]; }
  const model::Table* table(const Object& object) const { return tables_[object.id]; }
  std::size_t index_of(const model::Table& table) const {
    return static_cast<std::size_t>(&table - analysis.pipeline.tables.data());
  }
  const std::string& project_of(const Object& object) const { return analysis.projects[object.session.project].root; }

  // Finds this side's counterpart of `like`, an object of `its_side`: by its current name, or by the name in its
  // CREATE.
  const Object* named(const Name& name, const Object& like, const Side& its_side) const;
  const Object* created_as(const Name& name, const Object& like, const Side& its_side) const;

  // The statements that alter, write to or copy the object since it was last defined, in order.
  std::span<const catalog::Action* const> actions_on(const Object& object) const { return actions_[object.id]; }

  // Null unless it has a query or a body. The result is cached, so a pass over all objects should use `resolved.bind`.
  const resolve::Bound* tree_of(const Object& object) const;

  // `table` itself, and the views and functions that it uses, directly or through each other.
  std::vector<const Object*> definitions_under(const model::Table& table) const;

 private:
  using Index = std::unordered_map<std::string, std::vector<const Object*>>;

  const Object* find(const Index& index, const Name& name, const Object& like, const Side& its_side) const;

  std::vector<const Object*> live_;
  std::vector<const Object*> everything_;
  std::set<std::size_t> running_tasks_;
  std::vector<const Object*> objects_;  // these three are indexed by object id
  std::vector<const model::Table*> tables_;
  std::vector<std::vector<const catalog::Action*>> actions_;
  mutable std::map<std::size_t, std::unique_ptr<resolve::Bound>> trees_;
  Index by_name_;
  Index by_first_name_;
};

Name first_name_of(const Object& object);  // before any RENAME or SWAP

inline project::Deployment deployment_of(const Object& object) { return object.session.script->deployment; }

}  // namespace dtplan::change
