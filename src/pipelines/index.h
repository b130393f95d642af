#pragma once

#include <array>
#include <span>

#include "base/flat_containers.h"
#include "pipelines/object.h"

namespace dtplan::pipelines {

// A name as a statement uses it.
struct Lookup {
  Kind kind = Kind::table;
  Name name;
  const catalog::Session* session = nullptr;
  bool bare = false;   // written with no schema
  bool exact = false;  // for a statement that changes the object: a schema that is not known matches only PUBLIC
  const std::vector<std::string>* parameter_types = nullptr;
  std::optional<std::size_t> arguments;
};

Lookup lookup(Kind kind, const ast::ObjectName& name, const catalog::Session& session);

class Index {
 public:
  // A script sees its own temporary tables first, and a task sees them last.
  explicit Index(bool temporary_first) : temporary_first_(temporary_first) {}

  void reserve(std::size_t objects);
  void add(Object& object);
  void remove(const Object& object);

  // The object that a definition of `object` takes the place of.
  Object* same_as(const Object& object) const;

  // A database or schema that is not known, on either side, matches if that leaves one object.
  Link find(const Lookup& wanted) const;

 private:
  // Those under `key` that a name in `database` could mean.
  std::array<std::span<Object* const>, 2> namesakes(const std::string& key, const std::string& database) const;
  Link choose(const Lookup& wanted, const std::string& key, bool same_schema) const;

  bool temporary_first_;
  ListsByName<Object*> by_name_;
  ListsByName<Object*> by_database_;   // a database for each customer makes many
  ListsByName<Object*> by_bare_name_;  // only the first few: more would be a tie
};

}  // namespace dtplan::pipelines
