#pragma once

#include "catalog/catalog.h"

namespace dtplan::catalog {

// Statements whose order is known, replayed: one file, or all of a project's migrations.
class History {
 public:
  History(std::deque<Object>& storage, std::vector<Action>& actions) : storage_(storage), actions_(actions) {}

  void replay(const ParsedScript& script);

  const Index& live() const { return live_; }
  const std::vector<Object*>& retired() const { return retired_; }  // dropped or replaced

 private:
  void create(const ast::Statement& statement, const ast::Create& create);
  void drop(const ast::Drop& drop);
  void use(Kind kind, const Name& name);
  void act(const ast::Statement& statement, Kind kind, const ast::ObjectName& name);
  void retire(Object& object);
  void empty_container(Kind kind, const Name& name);

  std::deque<Object>& storage_;
  std::vector<Action>& actions_;
  Index live_;
  std::vector<Object*> retired_;
  std::map<std::pair<std::string, std::string>, std::vector<Object*>> by_container_;
  Session session_;
};

}  // namespace dtplan::catalog
