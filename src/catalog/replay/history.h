#pragma once

#include <set>

#include "catalog/catalog.h"

namespace dtplan::catalog {

// Replays statements whose order is known: one file, or all of a project's migrations. A name that it has not
// defined gets a stand-in, which `merge_histories` later matches to the other files.
class History {
 public:
  History(Store& store, std::uint32_t id) : store_(store), position_{.history = id} {}

  void replay(const ParsedScript& script, bool applied);

 private:
  using Verb = Action::Verb;

  // What UNDROP can bring back.
  struct Dropped {
    Object* object = nullptr;
    Span no_retention;  // the setting that made its retention 0
    std::vector<Object*> contents;
  };

  // history.cpp
  void run(const ast::Statement& statement);
  void run_block(const ast::Block& block);
  Action& log(Verb verb, Kind kind, const ast::ObjectName* name, const Link& link);
  Link refer(const Lookup& wanted, Span span);
  Link refer(Kind kind, const ast::ObjectName& name, const Session& session);
  Link target(Kind kind, const ast::ObjectName& name, const ast::Define* define = nullptr,
              const std::vector<std::string>* parameter_types = nullptr);
  Object* place(Object described, Span or_replace, bool or_alter, bool guarded);
  Verb verb_that_placed(const Object& object) const;
  void note_container(Object& object);
  void retire(Object& object);
  void remove(Object& object, Removal::How how, Span span);
  std::vector<Object*> empty_container(const Object& container, Span span);
  void rename_to(Object& object, const ast::ObjectName& to);

  // relations.cpp
  void create(const ast::Create& create);
  void copy(Object& object, const Link& source);
  void bind_stream(Object& stream);
  void bind_files(Object& object, std::span<const ast::Option> options);
  void apply(const ast::Alter& statement);
  void swap(Object& object, Object& other);
  void drop(const ast::Drop& drop);
  void undrop(Kind kind, const ast::ObjectName& name);
  void write(const ast::Dml& dml);

  // definitions.cpp
  void apply(const ast::Define& define);
  void create(const ast::Define& define);
  void change(Verb verb, const Link& link, const ast::Define& define);
  void change_task(Object& object, const ast::Define& define);
  void add_parent(Object& task, const Link& parent);
  void remove_parent(Object& task, const Object* parent);
  void enable(Object& object);
  void grant(const ast::Define& define);

  Store& store_;
  const ast::Statement* statement_ = nullptr;
  Session session_;
  LogPosition position_;
  std::string role_;
  Index live_{true};
  bool has_containers_ = false;
  std::map<std::pair<std::string, std::string>, std::vector<Object*>> contents_;  // by database and schema
  std::map<Name, std::vector<Dropped>> dropped_;
  // Every task that was ever a child or finalizer of the key, even if it has since been unlinked.
  std::unordered_map<const Object*, std::vector<Object*>> dependents_;
  std::set<std::pair<const Object*, const Object*>> follows_;   // each (task, parent) pair, for quick look-up
  std::unordered_map<const Object*, std::size_t> last_change_;  // the index of its last change in the log
};

}  // namespace dtplan::catalog
