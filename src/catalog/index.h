#pragma once

#include <functional>
#include <span>

#include "base/flat_containers.h"
#include "catalog/object.h"

namespace dtplan::catalog {

struct Match {
  Object* object = nullptr;
  Confidence confidence = Confidence::certain;  // likely when a database or a schema was not known
};

// A name as a statement uses it.
struct Lookup {
  Kind kind = Kind::table;
  Name name;
  const Session* session = nullptr;
  bool bare = false;   // written with no schema
  bool exact = false;  // an unknown schema matches only PUBLIC; for statements that change the object
  const std::vector<std::string>* parameter_types = nullptr;
  std::optional<std::size_t> arguments;
};

Lookup lookup(Kind kind, const ast::ObjectName& name, const Session& session);

// Objects by name. Tables, views and streams share one namespace; each other kind has its own.
class Index {
 public:
  // `temporary_first` makes a temporary table hide a permanent one, as it does within a script. A task runs in another
  // session, so there the permanent one wins.
  explicit Index(bool temporary_first = false) : temporary_first_(temporary_first) {}

  void reserve(std::size_t objects);
  void add(Object& object);
  void remove(const Object& object);

  // The definitions with this schema and name, in any database and project.
  std::span<Object* const> candidates(Kind kind, const Name& name) const;

  // The first few definitions called `object`, in any schema. Those whose schema is unknown are left out.
  std::span<Object* const> in_any_schema(Kind kind, const std::string& object) const;

  // The object that already has the name of `object`, and that defining `object` would replace. Null if there is none.
  Object* same_as(const Object& object) const;

  // The definition that `name` means: the one in `project`, or else the only one in the other projects. An unknown or
  // placeholder database matches any, provided that exactly one object other than `reader` then fits.
  Match find(Kind kind, const Name& name, std::size_t project, const Object* reader = nullptr) const;

  // As above, but falls back on a stand-in, and then on a definition that could match if both schemas were known.
  Match find(const Lookup& wanted) const;

 private:
  bool temporary_first_;
  ListsByName<Object*> definitions_;
  ListsByName<Object*> stand_ins_;
  ListsByName<Object*> by_bare_name_;  // only the first few, since more would be ambiguous anyway
};

// The views and tables under a view, nearest first, as `find` resolves their names. Each span is the name in the view
// that reads it.
std::vector<Link> expand_view(const Object& view, const std::function<Link(const Lookup&, Span)>& find);

}  // namespace dtplan::catalog
