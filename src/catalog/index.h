#pragma once

#include <span>

#include "base/flat_containers.h"
#include "catalog/object.h"

namespace dtplan::catalog {

struct Match {
  Object* object = nullptr;
  Confidence confidence = Confidence::certain;  // likely when a database was not known
};

// Objects by name. Tables, views and streams share their names; each other kind has its own.
class Index {
 public:
  void reserve(std::size_t objects) { by_name_.reserve(objects); }
  void add(Object& object);
  void remove(const Object& object);

  // Those with this schema and name, in any database and project.
  std::span<Object* const> candidates(Kind kind, const Name& name) const;

  // The object that a definition of `object` takes the place of.
  Object* same_as(const Object& object) const;

  // What `name` means in `project`: that project's object, else the one in any other. A database that is unknown or a
  // placeholder, on either side, matches if that leaves one object other than `reader`.
  Match find(Kind kind, const Name& name, std::size_t project, const Object* reader = nullptr) const;

  std::vector<Object*> objects() const;  // in the order of their creation

 private:
  ListsByName<Object*> by_name_;
};

}  // namespace dtplan::catalog
