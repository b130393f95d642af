#include "pipelines/trace/tracer.h"
#include "sql/ast/walk.h"

namespace dtplan::pipelines {
namespace {

using Verb = ast::Dml::Verb;

bool is_always_true(const ast::Expression& condition) {
  if (const auto* literal = condition.as<ast::Literal>()) return literal->value == "TRUE";
  const auto* equal = condition.as(ast::Operation::Kind::equal);
  const auto* left = equal ? equal->operands.front().as<ast::Literal>() : nullptr;
  const auto* right = equal ? equal->operands.back().as<ast::Literal>() : nullptr;
  return left && right && left->value == right->value;
}

Effect effect_of(const ast::Dml& dml) {
  switch (dml.verb) {
    case Verb::select:
    case Verb::unload: return Effect::none;
    case Verb::insert: return dml.overwrite ? Effect::rewrites : Effect::appends;
    case Verb::load: return Effect::appends;
    case Verb::merge: return Effect::changes;
    case Verb::truncate: return Effect::rewrites;
    case Verb::update:
    case Verb::remove:
      if (dml.head_only) return Effect::changes;
      return !dml.condition || is_always_true(*dml.condition) ? Effect::rewrites : Effect::changes;
  }
  return Effect::none;
}

bool bears_on_rows(Kind kind) { return kind <= Kind::stream || kind >= Kind::database; }

Span head_of(const ast::Statement& statement, Span last) {
  return cover({statement.span.file, statement.span.begin, statement.span.begin}, last);
}

}  // namespace

Step& Tracer::begin_step(const ast::Statement& statement, Span head) {
  return run_.steps.emplace_back(Step{.statement = &statement,
                                      .head = head.begin < head.end ? head : statement.span,
                                      .conditional = frame_.conditional || frame_.may_have_left,
                                      .scope = frame_.scope,
                                      .within = frame_.within,
                                      .owner_rights = frame_.owner_rights,
                                      .calls = frame_.calls});
}

void Tracer::end_step() {
  const Step& step = run_.steps.back();
  if (step.is_ddl) offsets_.commit(step.head);
  offsets_.pass(run_, repeating_ ? Confidence::likely : Confidence::certain);
}

// A name that is not found in the schema where the body runs is looked up in the schema of the script that defined it.
Access Tracer::access(Kind kind, const ast::ObjectName& name) {
  Lookup wanted = lookup(kind, name, frame_.scope);
  if (const auto own = temporaries_.find(wanted.name); own != temporaries_.end() && kind <= Kind::stream)
    return {own->second, name.span};
  const Object* at_home = catalog_.index().find(wanted).object;
  if (frame_.within && (!at_home || !at_home->defined)) {
    const catalog::Match other = catalog_.index().find(lookup(kind, name, frame_.within->session));
    if (other.object && other.object->defined) return {other.object, name.span, Confidence::likely};
  }
  const Link link = catalog_.find_or_assume(wanted, name.span);
  return {link.object, name.span, link.match};
}

void Tracer::add_read(Step& step, const ast::ObjectName& name, const ast::Moment* moment) {
  Access read = access(Kind::table, name);
  read.moment = moment;
  step.reads.push_back(read);
  if (read.object->kind != Kind::view) return;
  for (const Link& link : dataflow_.expand(*read.object, catalog_))
    step.reads.push_back({link.object, name.span, std::max(read.match, link.match), moment, true});
}

template <typename Tree>
void Tracer::add_reads(Step& step, const Tree& tree) {
  ast::Walk walk;
  walk.on_table = [&](const ast::TableReference& table, const ast::ObjectName& name) {
    const ast::Moment* moment = nullptr;
    for (const auto& modifier : table.modifiers) {
      const auto* applied = std::get_if<ast::TableOperator>(&modifier);
      if (applied && !moment) moment = applied->moment.get();
    }
    if (name.parts.empty() && name.computed.empty()) return lose_sight(name.span, "a variable names a table");
    add_read(step, name, moment);
  };
  walk.over(tree);
}

void Tracer::add(const ast::Statement& statement, const ast::Dml& dml) {
  Step& step = begin_step(statement, dml.head);
  step.dml = &dml;
  step.effect = effect_of(dml);
  step.consumes = dml.verb != Verb::select;
  add_reads(step, dml);
  for (const ast::ObjectName& target : dml.targets) step.targets.push_back(access(Kind::table, target));
  using enum ast::Location::Kind;
  if (dml.location && (dml.location->kind == named || dml.location->kind == table))
    step.stage = access(dml.location->kind == named ? Kind::stage : Kind::table, dml.location->name).object;
  end_step();
}

void Tracer::add(const ast::Statement& statement, const ast::Create& create) {
  Step& step = begin_step(statement, head_of(statement, create.name.span));
  step.is_ddl = true;
  if (const Kind kind = create.kind; bears_on_rows(kind)) {
    step.consumes = kind == Kind::table || kind == Kind::hybrid_table;
    if (create.query && step.consumes) add_reads(step, *create.query);
    if (!frame_.within && statement.span == run_.statement) return;  // the catalog already has this object
    Object& made = catalog_.add_local(catalog::object_from(create, statement.span, frame_.scope));
    if (create.is_clone && kind != Kind::stream) {
      step.reads.push_back(access(kind, *create.copy_of));
      step.reads.back().moment = create.moment.get();
      made.source = {&catalog_.at(step.reads.back().object->id), create.copy_of->span, step.reads.back().match};
    }
    if (made.is_temporary()) temporaries_[made.name] = &made;
    step.made = &made;
    step.effect = create.or_replace ? Effect::replaces : Effect::creates;
    Lookup wanted = lookup(kind, create.name, frame_.scope);
    const Link named = made.is_temporary() ? Link{&made} : catalog_.find_or_assume(wanted, create.name.span);
    if (named.object->is_temporary()) temporaries_[made.name] = &made;
    step.targets.push_back({named.object->is_temporary() ? &made : named.object, create.name.span, named.match});
    if (kind == Kind::stream) offsets_.forget(*named.object);
  }
  end_step();
}

void Tracer::add(const ast::Statement& statement, const ast::Alter& alter) {
  Step& step = begin_step(statement, head_of(statement, alter.name.span));
  step.is_ddl = true;
  if (const Kind kind = alter.kind; bears_on_rows(kind)) {
    step.targets.push_back(access(kind, alter.name));
    if (const auto* swap = std::get_if<ast::Alter::Swap>(&alter.action)) {
      step.effect = Effect::swaps;
      step.head = statement.span;
      step.targets.push_back(access(kind, swap->with));
    }
    const auto* rename = std::get_if<ast::Alter::Rename>(&alter.action);
    if (rename && kind == Kind::table && run_.is_task()) step.renamed_to = access(kind, rename->to).object;
    if (const auto* change = std::get_if<ast::Alter::Change>(&alter.action)) {
      for (const ast::ObjectName& name : change->refreshed) step.refreshed.push_back(access(kind, name).object);
    }
  }
  end_step();
}

void Tracer::add(const ast::Statement& statement, const ast::Drop& drop) {
  Step& step = begin_step(statement, statement.span);
  step.is_ddl = true;
  if (const Kind kind = drop.kind; bears_on_rows(kind) && !drop.undo) {
    step.effect = Effect::drops;
    step.targets.push_back(access(kind, drop.name));
  }
  end_step();
}

void Tracer::add(const ast::Statement& statement, const ast::Use& use) {
  begin_step(statement, statement.span).needs_caller = "runs USE";
  frame_.scope.use(use);
}

void Tracer::add(const ast::Statement& statement, const ast::Set& /*set*/) {
  begin_step(statement, statement.span).needs_caller = "sets a session variable";
}

void Tracer::add(const ast::Statement& statement, const ast::Define& define) {
  using enum ast::Define::Verb;
  Step& step = begin_step(statement, head_of(statement, define.name.span));
  step.is_ddl = define.verb != execute && define.verb != enable;
  const Kind kind = define.kind;
  if (kind == Kind::stage || kind == Kind::file_format || kind == Kind::pipe) {
    if (define.verb == create)
      step.made = &catalog_.add_local(catalog::object_from(define, statement.span, frame_.scope));
    if (define.verb == create && !define.temporary)
      step.effect = define.or_replace ? Effect::replaces : Effect::creates;
    if (define.verb == drop) step.effect = Effect::drops;
    step.targets.push_back(access(kind, define.name));
  }
  end_step();
}

void Tracer::add(const ast::Statement& statement, const ast::Other& other) {
  Step& step = begin_step(statement, statement.span);
  step.is_ddl = other.is_ddl;
  step.needs_caller = other.needs_caller;
  end_step();
}

}  // namespace dtplan::pipelines
