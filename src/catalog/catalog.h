#pragma once

#include <ranges>

#include "catalog/graph.h"
#include "catalog/hierarchy.h"
#include "catalog/store.h"
#include "catalog/tasks.h"
#include "sql/script.h"

namespace dtplan::catalog {

struct ParsedScript {
  std::size_t project = 0;
  const project::Script* source = nullptr;
  std::shared_ptr<const sql::Script> parsed;
};

// The objects that exist once every script has run, and a log of the statements. It points into the scripts.
class Catalog {
 public:
  // A project's migrations are replayed in order, as one history. Every other script is replayed alone, because their
  // order is not known; if several define a name, the last by path wins. `more` are replayed last, for a what-if.
  explicit Catalog(std::span<const ParsedScript> scripts, std::span<const ParsedScript> more = {});
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  // The scripts' definitions, sorted by id. Includes those that a loose script (one that no tool deploys) dropped or
  // redefined, which are still worth checking.
  const std::vector<const Object*>& objects() const { return kept_; }

  // Every object, indexed by id. Includes stand-ins, objects that migrations dropped, and objects that tasks and
  // procedures create.
  const std::deque<Object>& all() const { return store_.objects; }
  std::size_t id_limit() const { return store_.objects.size(); }

  const std::vector<Action>& actions() const { return store_.actions; }  // in the order of the scripts
  const Index& index() const { return index_; }
  Hierarchy hierarchy() const { return {index_, store_.account}; }

  // The final definition of each name, sorted by name. Check `dropped`: one that a loose script drops is still listed.
  const std::vector<Object*>& tasks() const { return tasks_; }
  const std::vector<Object*>& streams() const { return streams_; }
  // Tasks with parents before children. Leaves out tasks that are in a cycle or follow one.
  const std::vector<Object*>& task_order() const { return task_order_; }
  bool is_known_schedule(const std::string& text) const { return cadences_.contains(text); }

  // Vertices below `id_limit()` are objects, by id. The rest are the scripts' top-level statements.
  const Graph& graph() const { return graph_; }

  // A task's neighbours, as ranges. A finalizer's parent is its root, and a gate is a stream that WHEN tests.
  auto parents(const Object& task) const {
    return graph_.into(task.id, Edge::Kind::parent) |
           std::views::transform([this](const Edge& edge) { return &all()[edge.from]; });
  }
  auto children(const Object& task) const {
    return graph_.out_of(task.id, Edge::Kind::parent) |
           std::views::transform([this](const Edge& edge) { return &all()[edge.to]; });
  }
  auto gates(const Object& task) const {
    return graph_.into(task.id, Edge::Kind::gate) |
           std::views::transform([this](const Edge& edge) { return Gate{&all()[edge.from], edge.span, edge.match}; });
  }

  struct Reference {
    Name name;  // as qualified as is known
    Match match;
  };

  // A name in the definition of `reader`: looked up in its own schema, then in that of the script's session.
  Reference resolve(Kind kind, const ast::ObjectName& name, const Object& reader) const;

  // A view or dynamic table with the same bare name, which `name` might mean because one of the two has no schema.
  const Object* namesake(const Name& name, const Object& reader) const;

  // These use the object's own setting, or else its schema's, its database's or the account's.
  const ast::Option* inherited_option(const Object& object, std::string_view key) const;
  std::optional<int> retention_days(const Object& object) const;  // null unless some level states a number
  bool is_transient(const Object& object) const { return hierarchy().is_transient(object); }

  // Used while tracing task and procedure bodies. These add objects, so call them before sizing anything by `id_limit`.
  Link find_or_assume(const Lookup& wanted, Span span);  // a stand-in if the project does not define it
  Object& add_local(Object object);
  Object& at(std::size_t id) { return store_.objects[id]; }
  void connect(std::size_t vertices, std::span<const Edge> edges) { graph_ = graph_.with(vertices, edges); }

  // Marks a task and its descendants as resumed. Unless `everywhere`, it skips tasks in the same ordered history as
  // `top`: the replay has already set their state, and a later statement there may have suspended them.
  void enable_dependents(const Object& top, bool everywhere);

 private:
  void replay(std::span<const ParsedScript> scripts, std::span<const ParsedScript> more);
  void list_objects();

  // tasks.cpp
  void link_tasks();
  void find_gates(const Object& object, std::vector<Edge>& edges);
  void find_roots();
  void find_cadence(Object& object);

  Store store_;
  Index index_;
  Graph graph_;
  std::vector<const Object*> kept_;
  ListsByName<const Object*> queries_by_bare_name_;
  std::vector<Object*> tasks_;
  std::vector<Object*> streams_;
  std::vector<Object*> task_order_;
  std::map<std::string, Cadence> cadences_;
};

}  // namespace dtplan::catalog
