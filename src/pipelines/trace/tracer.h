#pragma once

#include "pipelines/dataflow.h"
#include "pipelines/trace/offsets.h"

namespace dtplan::pipelines {

// Follows a body through its blocks and calls, and fills in a Run.
class Tracer {
 public:
  Tracer(catalog::Catalog& replayed, Dataflow& dataflow, Run& run)
      : catalog_(replayed), dataflow_(dataflow), run_(run) {}

  void trace_owner();
  void trace_statement(const ast::Statement& statement);
  const std::vector<const Object*>& called() const { return called_; }

 private:
  struct Frame {
    const Object* within = nullptr;
    const Object* owner_rights = nullptr;
    catalog::Session scope;
    std::vector<Label> calls;
    bool conditional = false;
    bool may_have_left = false;  // an earlier branch returns or raises
  };

  // In tracer.cpp. Those that return a bool say whether the next statement can be reached.
  bool follow(const ast::Body& body);
  bool follow(const ast::Statement& statement);
  bool follow(const ast::Block& block);
  bool follow_choice(const ast::Block& block);
  void follow_loop(const ast::Block& block);
  void call(const ast::Statement& statement, const ast::Invoke& invoke);
  void enter(const Object& object);
  void transact(ast::Transaction step);
  void lose_sight(Span span, std::string why);

  // steps.cpp
  Step& begin_step(const ast::Statement& statement, Span head);
  void end_step();
  Access access(Kind kind, const ast::ObjectName& name);
  void add_read(Step& step, const ast::ObjectName& name, const ast::Moment* moment);
  template <typename Tree>
  void add_reads(Step& step, const Tree& tree);
  void add(const ast::Statement& statement, const ast::Dml& dml);
  void add(const ast::Statement& statement, const ast::Create& create);
  void add(const ast::Statement& statement, const ast::Alter& alter);
  void add(const ast::Statement& statement, const ast::Drop& drop);
  void add(const ast::Statement& statement, const ast::Use& use);
  void add(const ast::Statement& statement, const ast::Set& set);
  void add(const ast::Statement& statement, const ast::Define& define);
  void add(const ast::Statement& statement, const ast::Other& other);

  catalog::Catalog& catalog_;
  Dataflow& dataflow_;
  Run& run_;
  Frame frame_;
  Offsets offsets_;
  std::vector<const Object*> stack_;
  std::vector<const Object*> called_;
  std::map<Name, const Object*> temporaries_;
  std::size_t called_statements_ = 0;
  std::size_t transactions_ = 0;
  bool repeating_ = false;  // in the second pass over a FOR body, which only looks for rereads of streams
};

}  // namespace dtplan::pipelines
