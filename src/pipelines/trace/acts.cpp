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
    case Verb::remove: return !dml.condition || is_always_true(*dml.condition) ? Effect::rewrites : Effect::changes;
  }
  return Effect::none;
}

Span head_of(const ast::Statement& statement, Span last) {
  return cover({statement.span.file, statement.span.begin, statement.span.begin}, last);
}

}  // namespace

Act& Tracer::begin_act(const ast::Statement& statement, Span head) {
  return run_.acts.emplace_back(Act{.statement = &statement,
                                    .head = head.begin < head.end ? head : statement.span,
                                    .conditional = frame_.conditional,
                                    .scope = frame_.scope,
                                    .within = frame_.within,
                                    .owner_rights = frame_.owner_rights,
                                    .calls = frame_.calls});
}

void Tracer::end_act() {
  const Act& act = run_.acts.back();
  if (act.is_ddl) offsets_.commit(act.head);
  offsets_.pass(run_, repeating_ ? Confidence::likely : Confidence::certain);
}

// A name that means nothing where the body runs may have been meant for the schema in which it was written.
Touch Tracer::touch(Kind kind, const ast::ObjectName& name) {
  Lookup wanted = lookup(kind, name, frame_.scope);
  if (const auto own = temporaries_.find(wanted.name); own != temporaries_.end() && kind <= Kind::stream)
    return {own->second, name.span};
  const Object* at_home = world_.index.find(wanted).object;
  if (frame_.within && (!at_home || !at_home->defined)) {
    const Link other = world_.index.find(lookup(kind, name, frame_.within->site.session));
    if (other.object && other.object->defined) return {other.object, name.span, Confidence::likely};
  }
  const Link link = world_.resolve(wanted, name.span);
  return {link.object, name.span, link.match};
}

void Tracer::add_read(Act& act, const ast::ObjectName& name, const ast::Moment* moment) {
  Touch read = touch(Kind::table, name);
  read.moment = moment;
  act.reads.push_back(read);
  if (read.object->kind != Kind::view) return;
  for (const Link& link : world_.expand(*read.object))
    act.reads.push_back({link.object, name.span, std::max(read.match, link.match), moment, true});
}

template <typename Tree>
void Tracer::add_reads(Act& act, const Tree& tree) {
  ast::Walk walk;
  walk.on_table = [&](const ast::TableReference& table, const ast::ObjectName& name) {
    const ast::Moment* moment = nullptr;
    for (const auto& modifier : table.modifiers) {
      const auto* applied = std::get_if<ast::TableOperator>(&modifier);
      if (applied && !moment) moment = applied->moment.get();
    }
    if (name.parts.empty() && name.computed.empty()) return lose_sight(name.span, "a variable names a table");
    add_read(act, name, moment);
  };
  walk.over(tree);
}

void Tracer::add(const ast::Statement& statement, const ast::Dml& dml) {
  Act& act = begin_act(statement, dml.head);
  act.dml = &dml;
  act.effect = effect_of(dml);
  act.consumes = dml.verb != Verb::select;
  add_reads(act, dml);
  for (const ast::ObjectName& target : dml.targets) act.targets.push_back(touch(Kind::table, target));
  using enum ast::Location::Kind;
  if (dml.location && (dml.location->kind == named || dml.location->kind == table))
    act.stage = touch(dml.location->kind == named ? Kind::stage : Kind::table, dml.location->name).object;
  end_act();
}

void Tracer::add(const ast::Statement& statement, const ast::Write& write) {
  Act& act = begin_act(statement, write.head);
  act.effect = write.replaces_all_rows ? Effect::rewrites : Effect::appends;
  act.targets.push_back(touch(Kind::table, write.target));
}

Object& Tracer::make(Object described, const ast::Statement& statement) {
  described.local = true;
  described.site.statement = statement.span;
  described.site.applied = false;
  return world_.add(std::move(described));
}

void Tracer::add(const ast::Statement& statement, const ast::Create& create) {
  Act& act = begin_act(statement, head_of(statement, create.name.span));
  act.is_ddl = true;
  if (const auto kind = kind_of(create.kind)) {
    act.consumes = *kind == Kind::table || *kind == Kind::hybrid_table;
    if (create.query && act.consumes) add_reads(act, *create.query);
    if (!frame_.within && statement.span == run_.site->statement) return;  // the script's replay has made the table
    Object& made = make(describe(create, *kind, {.session = frame_.scope}), statement);
    if (create.is_clone && *kind != Kind::stream) {
      act.reads.push_back(touch(*kind, *create.copy_of));
      act.reads.back().moment = create.moment.get();
      made.source = {&world_.objects[act.reads.back().object->id], create.copy_of->span, act.reads.back().match};
    }
    if (made.temporary) temporaries_[made.name] = &made;
    act.made = &made;
    act.effect = create.or_replace ? Effect::replaces : Effect::creates;
    Lookup wanted = lookup(*kind, create.name, frame_.scope);
    const Link named = made.temporary ? Link{&made} : world_.resolve(wanted, create.name.span);
    if (named.object->temporary) temporaries_[made.name] = &made;
    act.targets.push_back({named.object->temporary ? &made : named.object, create.name.span, named.match});
    if (*kind == Kind::stream) offsets_.forget(*named.object);
  }
  end_act();
}

void Tracer::add(const ast::Statement& statement, const ast::Alter& alter) {
  Act& act = begin_act(statement, head_of(statement, alter.name.span));
  act.is_ddl = true;
  if (const auto kind = kind_of(alter.kind)) {
    act.targets.push_back(touch(*kind, alter.name));
    if (const auto* swap = std::get_if<ast::Alter::Swap>(&alter.action)) {
      act.effect = Effect::swaps;
      act.head = statement.span;
      act.targets.push_back(touch(*kind, swap->with));
    }
  }
  end_act();
}

void Tracer::add(const ast::Statement& statement, const ast::Drop& drop) {
  Act& act = begin_act(statement, statement.span);
  act.is_ddl = true;
  if (const auto kind = kind_of(drop.kind); kind && !drop.undo) {
    act.effect = Effect::drops;
    act.targets.push_back(touch(*kind, drop.name));
  }
  end_act();
}

void Tracer::add(const ast::Statement& statement, const ast::Use& use) {
  begin_act(statement, statement.span).needs_caller = "runs USE";
  if (use.kind == ast::ObjectKind::warehouse) return;
  const Name name = frame_.scope.written(use.name);
  const bool is_schema = use.kind ? use.kind == ast::ObjectKind::schema : !name.schema.empty();
  if (!is_schema || !name.schema.empty()) frame_.scope.database = is_schema ? name.schema : name.object;
  frame_.scope.schema = is_schema ? name.object : "PUBLIC";
}

void Tracer::add(const ast::Statement& statement, const ast::Set& /*set*/) {
  begin_act(statement, statement.span).needs_caller = "sets a session variable";
}

void Tracer::add(const ast::Statement& statement, const ast::Define& define) {
  using enum ast::Define::Verb;
  Act& act = begin_act(statement, head_of(statement, define.name.span));
  act.is_ddl = define.verb != execute && define.verb != enable;
  const Kind kind = kind_of(define.thing);
  if (kind == Kind::stage || kind == Kind::file_format || kind == Kind::pipe) {
    if (define.verb == create) act.made = &make(describe(define, {.session = frame_.scope}), statement);
    if (define.verb == create && !define.temporary) act.effect = define.or_replace ? Effect::replaces : Effect::creates;
    if (define.verb == drop) act.effect = Effect::drops;
    act.targets.push_back(touch(kind, define.name));
  }
  end_act();
}

void Tracer::add(const ast::Statement& statement, const ast::Other& other) {
  Act& act = begin_act(statement, statement.span);
  act.is_ddl = other.is_ddl;
  act.needs_caller = other.needs_caller;
  end_act();
}

}  // namespace dtplan::pipelines
