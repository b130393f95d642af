#pragma once

#include "catalog/catalog.h"

// Names and USE statements as the user wrote them, so that printed SQL keeps `{{ db }}` and not its current value.
namespace dtplan::analysis::ddl {

// What a script's USE statements have set, as SQL. An empty part is left to whoever runs it.
struct Context {
  std::string role;
  std::string database;
  std::string schema;

  bool operator==(const Context&) const = default;
  std::vector<std::string> statements(const Context& from = {}) const;
};

class Spelling {
 public:
  explicit Spelling(std::span<const catalog::ParsedScript> scripts);

  // Whether its statements mean the same in another file: no tool generates them, and no template logic surrounds them.
  bool can_be_copied(const project::Script& script) const { return scripts_.at(&script).can_be_copied; }
  bool is_plain(const project::Script& script) const { return scripts_.at(&script).is_plain; }  // nothing was rendered

  // Each returns null if the result could be expressed only with a template, a tool or a session variable.
  std::optional<Context> context(const project::Script& script, Span at) const;
  std::optional<std::string> name(const project::Script& script, Span written, const Name& stored) const;
  // The name of a role or a warehouse, or one part of a name.
  std::optional<std::string> part(const project::Script& script, std::string_view written,
                                  std::string_view stored) const;

  const catalog::Session& session(const project::Script& script, Span at) const { return state(script, at).session; }

 private:
  struct State {
    catalog::Session session;
    std::optional<std::string> role = "";
    std::optional<std::string> database = "";
    std::optional<std::string> schema = "";
  };

  struct Known {
    bool is_plain = false;
    bool can_be_copied = false;
    State first;
    std::map<std::uint32_t, State> later;  // keyed by the file offset at which each takes effect
  };

  void enter(State& now, catalog::Kind kind, const ast::ObjectName& name) const;
  const State& state(const project::Script& script, Span at) const;

  std::map<const project::Script*, Known> scripts_;
};

}  // namespace dtplan::analysis::ddl
