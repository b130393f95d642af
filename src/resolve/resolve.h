#pragma once

#include "catalog/catalog.h"
#include "resolve/environment.h"
#include "resolve/facts/facts.h"
#include "resolve/run_time_changes.h"
#include "settings/settings.h"

namespace dtplan::resolve {

// The columns of every table, view and stream in a catalog. Resolved trees take far more memory, so they are not kept:
// `bind` builds one again on each call.
class Resolved {
 public:
  using Visitor = std::function<void(const catalog::Object&, const Bound&)>;

  Resolved(const catalog::Catalog& catalog, RunTimeChanges changes, const project::Outside& outside,
           const settings::Settings& settings, unsigned jobs);

  // Binds each definition after those that it reads, and shows it to `visit`, on several threads. Call it first.
  void bind_all(const Visitor& visit);

  const catalog::Catalog& catalog() const { return catalog_; }
  const project::Outside& outside() const { return outside_; }
  Overrule overrule(std::string_view function) const;
  bool defines_function(std::string_view bare_name) const { return function_names_.contains(bare_name); }

  // Null when nothing is known of the object's columns.
  const std::shared_ptr<const Relation>& relation(const catalog::Object& object) const { return relations_[object.id]; }

  // Null unless the object has a query or a body in SQL that could be read.
  std::unique_ptr<Bound> bind(const catalog::Object& object) const { return bind(object, object); }

  // Uses only the columns of objects that are bound before `reader`, so it is safe to call from a `bind_all` visitor.
  std::unique_ptr<Bound> bind(const catalog::Object& object, const catalog::Object& reader) const;

  // Each statement of a task's or a procedure's body that reads or writes rows. `created` is set for CREATE ... AS.
  void bind_program(const catalog::Object& owner,
                    const std::function<void(const Bound&, const ast::Create* created)>& visit) const;

  // A dynamic table's FROZEN WHERE, over the columns that its query gives.
  std::unique_ptr<Bound> bind_frozen_region(const catalog::Object& table) const;

 private:
  Environment environment(const catalog::Object& object, const catalog::Object& reader) const;
  std::shared_ptr<const Relation> columns_for(const catalog::Object& reader, const catalog::Object* source) const;
  std::shared_ptr<const Relation> outside_columns(const Reference& table) const;
  std::shared_ptr<const Relation> relation_of(const catalog::Object& object, const Bound* bound) const;

  const catalog::Catalog& catalog_;
  std::map<std::string, settings::Placed<std::string>, std::less<>> overrules_;
  FlatSet<std::string_view> function_names_;
  RunTimeChanges changes_;
  const project::Outside& outside_;
  unsigned jobs_;
  std::vector<std::size_t> levels_;                         // each definition is bound after those of lower levels
  std::vector<std::shared_ptr<const Relation>> relations_;  // by id, like the levels
};

// The query from which the object gets its rows, if it has one.
const ast::Query* query_of(const catalog::Object& object);

}  // namespace dtplan::resolve
