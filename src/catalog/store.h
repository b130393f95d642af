#pragma once

#include <deque>

#include "catalog/action.h"

namespace dtplan::catalog {

// The objects and the log, shared by all the histories.
struct Store {
  std::deque<Object> objects;  // by id
  std::vector<Action> actions;
  Object* account = nullptr;

  Object& add(Object object) {
    Object& added = objects.emplace_back(std::move(object));
    added.id = objects.size() - 1;
    added.current = {&added};
    if (added.kind == Kind::task || added.kind == Kind::task_graph) added.task = std::make_unique<Task>();
    return added;
  }
};

}  // namespace dtplan::catalog
