#pragma once

#include <set>

#include "pipelines/world.h"

namespace dtplan::pipelines {

// Statements whose order is known, replayed: one file, or all of a project's migrations. A name that it has not
// defined gets a stand-in, which `settle_names` later matches to the other files.
class History {
 public:
  History(World& world, std::size_t id) : world_(world), site_{.history = id} {}

  void replay(const catalog::ParsedScript& script, bool applied);

 private:
  // history.cpp
  void run(const ast::Statement& statement);
  void run_block(const ast::Block& block);
  void use(const ast::Use& use);
  void enter(Kind kind, const Name& name);
  Link refer(const Lookup& wanted, Span span);
  Link refer(Kind kind, const ast::ObjectName& name, const catalog::Session& session);
  Object& target(Kind kind, const ast::ObjectName& name, const ast::Define* define = nullptr);
  Object* place(Object described, Span or_replace, bool or_alter, bool guarded);
  void remove(Object& object, Removal::How how, Span span);
  void rename(Object& object, const ast::ObjectName& to);
  void note_days(Object& object, std::span<const ast::Option> options);

  // relations.cpp
  void create(const ast::Create& create);
  void bind_stream(Object& stream);
  void bind_files(Object& object, std::span<const ast::Option> options);
  void alter(const ast::Alter& alter);
  void swap(Object& object, const ast::ObjectName& with);
  void drop(const ast::Drop& drop);
  void undrop(Kind kind, const ast::ObjectName& name);

  // definitions.cpp
  void apply(const ast::Define& define);
  void create(const ast::Define& define);
  void change(Object& object, const ast::Define& define, bool alters);
  void change_task(Object& object, const ast::Define& define);
  void add_parent(Object& task, const Link& parent);
  void remove_parent(Object& task, const Object* parent);
  void enable(Object& object);
  void grant(const ast::Define& define);

  World& world_;
  Site site_;
  Index live_{true};
  std::unordered_map<const Object*, std::vector<Object*>> contents_;    // of a schema or database
  std::unordered_map<const Object*, std::vector<Object*>> dependents_;  // tasks that were ever linked to one
  std::set<std::pair<const Object*, const Object*>> follows_;  // a task and each of its parents, to spare a search
  std::unordered_map<const Object*, std::size_t> last_change_;
  std::map<Name, std::vector<std::pair<Object*, Span>>> dropped_;  // each with the setting that kept nothing of it
};

}  // namespace dtplan::pipelines
