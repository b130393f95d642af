#include "change/fix/fixes.h"

#include <algorithm>

#include "analysis/analyzer.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/places.h"
#include "base/progress.h"
#include "base/text.h"
#include "change/fix/access.h"
#include "change/fix/clock/plan.h"
#include "change/fix/futility.h"
#include "change/fix/migration.h"
#include "change/fix/pins.h"
#include "change/fix/trial.h"

// Each pass tries one rewrite on every definition that has a blocker, and checks them all in one analysis. So the
// number of analyses depends on how many rewrites one definition needs, not on the size of the project.
namespace dtplan::change {
namespace {

constexpr int most_passes = 16;
constexpr int most_fresh_starts = 4;

using Mention = std::pair<std::string, std::string>;  // a table and a rule

struct State {
  State(Draft made, analysis::Analysis result)
      : draft(std::move(made)),
        owned(std::make_shared<const analysis::Analysis>(std::move(result))),
        side(*owned),
        access(side, draft) {}
  explicit State(const analysis::Analysis& first) : side(first), access(side, draft) {}

  Draft draft;
  std::shared_ptr<const analysis::Analysis> owned;
  Side side;
  Access access;
};

struct Target {
  const Object* object = nullptr;
  std::vector<std::pair<const model::Table*, const model::Reason*>> blockers;
};

bool is_rewritable(const Object& object) {
  return object.has_query() && object.written->query && !object.dropped && !object.superseded_by;
}

std::string line_with(const Fix& fix) {
  const std::string_view before = fix.file->text().substr(0, fix.span.begin);
  const std::string_view after = fix.file->text().substr(fix.span.end);
  return std::string(
      trim(fmt("{}{}{}", before.substr(before.rfind('\n') + 1), fix.text, after.substr(0, after.find('\n')))));
}

class Fixer {
 public:
  Fixer(const analysis::Analysis& analysis, const FixOptions& options)
      : options_(options), first_(analysis), state_(std::make_shared<const State>(analysis)) {}

  Fixes run() && {
    if (std::ranges::any_of(first_.projects, follows_manifest) && !first_.findings.empty()) {
      // Fixes must edit the models' own files, so analyse those instead of dbt's manifest.
      state_ = std::make_shared<const State>(Draft(), analysis::trial(first_, {.prefer_sources = true}));
    }
    // Fixes that are only printed come last, since no written fix may depend on them.
    for (const bool in_place : {true, false}) {
      if (!in_place && options_.in_place_only) break;
      in_place_ = in_place;
      run_phase();
    }
    std::vector<Fix> fixes = state_->draft.fixes();
    for (Fix& fix : fixes) {
      const bool is_whole_file =
          fix.span.text() == fix.file->text() && !equal_ignoring_case(fix.text.substr(0, 6), "create");
      const bool is_lone_name = !is_whole_file && std::ranges::none_of(fix.text, is_space);
      fix.sql = is_lone_name ? line_with(fix) : std::string(trim(fix.text)) + (is_whole_file ? "" : ";");
      for (const Mention& mention : fix.mends) declined_.erase(mention);
    }
    write_migrations(fixes, first_);
    const auto result = fixes.empty() ? nullptr : state_->owned;
    return {std::move(fixes), std::move(declined_), std::move(unread_stamps_), result};
  }

 private:
  const Side& side() const { return state_->side; }

  // A fix that others depend on cannot simply be undone, so the phase restarts without the useless fixes.
  void run_phase() {
    const std::shared_ptr<const State> start = state_;
    for (int round = 0;; ++round) {
      state_ = start;
      for (int pass = 0; pass < most_passes && advance(&Fixer::rewrite_trials);) ++pass;
      // One pass lifts the clock from every table. It is repeated only if some of its edits failed their check.
      has_lifted_ = !options_.unsafe || round == most_fresh_starts;
      for (int pass = 0; pass < most_passes && !has_lifted_ && advance(&Fixer::clock_trials);) ++pass;
      for (int pass = 0; pass < most_passes && advance(&Fixer::pin_trials);) ++pass;
      if (withdraw_futile_fixes()) return;
      if (round < most_fresh_starts) continue;
      state_ = start;
      return;
    }
  }

  bool is_wanted(const Finding& finding) const {
    return !options_.wanted || options_.wanted(finding) || created_.contains(finding.object);
  }

  std::set<Mention> wanted() const {
    std::set<Mention> mentions;
    for (const Finding& finding : side().analysis.findings) {
      if (is_wanted(finding)) mentions.emplace(finding.object, finding.rule);
      // A table that is FULL only because an upstream table is FULL has no finding of its own.
      for (const std::string& name : finding.severity == Severity::warning && options_.together
                                         ? finding.affected
                                         : std::span<const std::string>()) {
        if (is_wanted(finding) && is_wanted({.rule = "full-upstream", .object = name}))
          mentions.emplace(name, "full-upstream");
      }
    }
    return mentions;
  }

  std::map<std::size_t, Target> targets() {
    const std::vector<bool> is_hopeful = tables_that_could_be_freed(side().analysis, options_.unsafe);
    const std::set<Mention> mentions = wanted();
    std::map<std::size_t, Target> found;
    for (const model::Table& table : side().analysis.pipeline.tables) {
      if (table.state == model::State::dropped) continue;
      const std::string name = table.name.text();
      Places<const model::Reason*>::Entries blockers;
      for (const model::Reason& reason : table.outcome.reasons) {
        if (reason.obstacle == model::Obstacle::blocker && mentions.contains({name, reason.rule}))
          blockers.emplace_back(reason.span, &reason);
      }
      if (blockers.empty() || !is_hopeful[side().index_of(table)]) {
        for (const auto& [span, reason] : blockers) {
          if (has_rewrite(reason->rule)) declined_.try_emplace({name, reason->rule}, other_cause);
        }
        continue;
      }
      const Places<const model::Reason*> places(std::move(blockers));
      for (const Object* object : side().definitions_under(table)) {
        if (!is_rewritable(*object)) continue;
        for (const model::Reason* reason : places.within(object->written->query->span)) {
          found[object->id].object = object;
          found[object->id].blockers.emplace_back(&table, reason);
        }
      }
    }
    return found;
  }

  void decline(const Trial& trial, const std::string& why) {
    for (const model::Table* table : trial.tables) {
      for (const std::string& rule : trial.rules) declined_.try_emplace({table->name.text(), rule}, why);
      // It has no clock finding of its own: it would get the clock from an upstream table that is lifted.
      if (trial.rewrite == &clock_lifting() && trial.rules.empty())
        declined_.try_emplace({table->name.text(), "clock-function"}, why);
    }
  }

  // Undoes each fix that makes no table incremental. Returns false if that needs a restart.
  bool withdraw_futile_fixes() {
    while (true) {
      const std::vector<Fix> fixes = state_->draft.fixes();
      const std::map<std::string, std::string> futile = futile_attempts(first_, side().analysis, fixes, !in_place_);
      const auto is_futile = [&](const Attempt& attempt) { return futile.contains(attempt.key); };
      if (futile.empty()) return true;
      bool needs_fresh_start = false;
      for (const Fix& fix : fixes) {
        for (const Attempt& attempt : fix.attempts | std::views::filter(is_futile)) {
          failures_[attempt.key] = std::max(failures_[attempt.key], 1);
          for (const auto& [project, table] : attempt.aims)
            declined_.try_emplace({table.text(), attempt.rule}, futile.at(attempt.key));
          needs_fresh_start |= fix.is_tied() || !std::ranges::all_of(fix.attempts, is_futile);
        }
      }
      if (needs_fresh_start) return false;
      Draft draft = state_->draft;
      draft.withdraw([&](const Fix& fix) { return std::ranges::any_of(fix.attempts, is_futile); });
      state_ = analyzed(std::move(draft));
    }
  }

  // Whether the definition can be edited in this phase. If not, the reason is recorded for the tables in `trial`.
  bool can_edit(const Trial& trial, Rewrite::Scope scope) {
    const Object& object = *trial.object;
    const Access& access = state_->access;
    if ((access.delivery(object, scope) == Fix::Delivery::in_place) != in_place_) return false;
    const bool is_detached = state_->draft.is_detached(object.statement.file);
    if (const Span doubt = access.template_doubt(object, scope)) {
      decline(trial, fmt("the template's `{}` could change the query", trim(doubt.text()).substr(0, 60)));
      if (is_detached && trial.rewrite != &pinning()) return false;
      templated_.insert(object.name.text());
    }
    if (access.is_legible(object, scope)) return true;
    if (!is_detached) to_detach_.insert(object.session.script);
    return false;
  }

  // Adds the trial if the rewrite applies.
  bool propose(Trial trial, std::span<const Span> blockers, std::vector<Trial>& trials) {
    const Object& object = *trial.object;
    if (failures_.contains(key_of(*trial.rewrite, object)) || !can_edit(trial, trial.rewrite->scope)) return false;
    const Code code = state_->access.code(object);
    Proposal proposal =
        trial.rewrite->propose(Definition(side(), object, code, blockers, state_->access.is_model_file(object)));
    if (!proposal.declined.empty()) {
      // Record the reason under the first of the rewrite's rules that applies here.
      const auto rule = std::ranges::find_if(
          trial.rewrite->rules, [&](std::string_view it) { return trial.rules.contains(std::string(it)); });
      decline({.tables = trial.tables, .rules = {std::string(*rule)}}, proposal.declined);
    }
    if (proposal.edits.empty() || (proposal.assumes && !options_.unsafe)) return false;
    if (!proposal.moves_comments) {
      for (Edit& edit : proposal.edits) edit = code.keeping_comments(std::move(edit));
    }
    const Rewrite::Scope scope = trial.rewrite->scope;
    return add(std::move(trial), std::move(proposal), scope, trials);
  }

  TableKey subject_of(const Object& object) const {
    const TableKey key{side().project_of(object), object.name};
    const auto former = former_names_.find(key);
    return former == former_names_.end() ? key : former->second;
  }

  bool add(Trial trial, Proposal proposal, Rewrite::Scope scope, std::vector<Trial>& trials) {
    const Object& object = *trial.object;
    const Access& access = state_->access;
    trial.creates = proposal.creates;
    Fix& fix = trial.fix;
    fix.delivery = access.delivery(object, scope);
    fix.span = access.region(object);
    fix.text = spliced(fix.span, std::move(proposal.edits));
    fix.object = object.name.text();
    fix.subject = subject_of(object);
    fix.summaries = {proposal.summary};
    fix.safe = trial.rewrite->safe && !proposal.assumes;
    if (!proposal.caveat.empty()) fix.caveats.push_back(proposal.caveat);
    if (templated_.contains(fix.object)) {
      fix.safe = false;
      fix.caveats.emplace_back(
          "this fix is for the template as rendered with the current values; other values may need a different fix");
    }
    if (object.kind == catalog::Kind::view && trial.rewrite != &clock_lifting())
      fix.caveats.emplace_back("a table that reads this view stays FULL until it is created again");
    Attempt attempt{key_of(*trial.rewrite, object), trial.rules.empty() ? "full-upstream" : *trial.rules.begin()};
    if (trial.rewrite != &clock_lifting()) attempt.added_table = proposal.creates;
    for (const model::Table* table : trial.tables) {
      attempt.aims.insert(subject_of(side().object(table->object)));
      for (const std::string& rule : trial.rules) fix.mends.emplace(table->name.text(), rule);
    }
    if (!attempt.aims.empty()) fix.attempts.push_back(std::move(attempt));
    for (auto& [path, text] : proposal.new_files) {
      if (is_there(path)) return false;
      const TableKey made{fix.subject.first, *proposal.creates};
      const auto file = std::make_shared<const SourceFile>(path, "");
      trial.companions.push_back({.file = file,
                                  .span = {file.get(), 0, 0},
                                  .text = std::move(text),
                                  .is_new_file = true,
                                  .object = fix.object,
                                  .subject = fix.subject,
                                  .safe = false,
                                  .makes = {made},
                                  .names = fix.names});
      fix.names.insert(made);
    }
    trials.push_back(std::move(trial));
    return true;
  }

  std::vector<Trial> clock_trials() {
    const std::set<Mention> mentions = wanted();
    const auto trial_of = [&](const Object& object) {
      Trial trial{.object = &object, .rewrite = &clock_lifting()};
      if (!side().table(object)) return trial;
      trial.tables = {side().table(object)};
      for (const model::Reason& reason : side().table(object)->obstacles) {
        if (std::ranges::contains(clock_lifting().rules, reason.rule)) trial.rules.insert(reason.rule);
      }
      return trial;
    };
    ClockPlan plan = plan_clock_lifting(
        side(), state_->access,
        {.drop_stamps = options_.drop_stamps,
         .counts_stamps = options_.together,
         .can_edit = [&](const Object& object, Rewrite::Scope scope) { return can_edit(trial_of(object), scope); },
         .is_wanted =
             [&](const model::Table& table, bool has_own_blocker) {
               const std::string name = table.name.text();
               if (!has_own_blocker) return is_wanted({.rule = "clock-function", .object = name});
               return std::ranges::any_of(clock_lifting().rules, [&](std::string_view rule) {
                 return mentions.contains({name, std::string(rule)});
               });
             },
         .failures =
             [&](const Object& object) {
               const auto found = failures_.find(key_of(clock_lifting(), object));
               return found == failures_.end() ? 0 : found->second;
             }});
    for (const auto& [table, why] : plan.declined) {
      const Trial trial = trial_of(side().object(table->object));
      declined_[{table->name.text(), trial.rules.empty() ? "clock-function" : *trial.rules.begin()}] = why;
    }
    if (in_place_ || unread_stamps_.empty()) unread_stamps_ = std::move(plan.unread_stamps);
    std::vector<Trial> trials;
    for (ClockEdit& edit : plan.edits) {
      Trial trial = trial_of(*edit.object);
      if (!edit.frees_it) trial.tables.clear();
      trial.dropped_columns = std::move(edit.dropped_columns);
      Fix& fix = trial.fix;
      const TableKey subject = subject_of(*edit.object);
      for (const Object* input : edit.lifted_inputs) fix.names.insert(subject_of(*input));
      fix.base = edit.proposal.creates;
      fix.base_as_written = edit.proposal.base_name;
      if (fix.base) fix.makes.insert(subject);
      for (Edit& other : edit.elsewhere)
        trial.companions.push_back({.span = other.span,
                                    .text = std::move(other.text),
                                    .object = edit.object->name.text(),
                                    .subject = subject,
                                    .safe = false,
                                    .names = {subject}});
      const auto scope = fix.base ? Rewrite::Scope::statement : Rewrite::Scope::query;
      if (add(std::move(trial), std::move(edit.proposal), scope, trials)) continue;
      ++failures_[key_of(clock_lifting(), *edit.object)];
      return clock_trials();
    }
    return trials;
  }

  std::vector<Trial> rewrite_trials() {
    std::vector<Trial> trials;
    for (const auto& [id, target] : targets()) {
      for (const Rewrite& rewrite : rewrites()) {
        Trial trial{.object = target.object, .rewrite = &rewrite};
        std::vector<Span> blockers;
        for (const auto& [table, reason] : target.blockers) {
          if (!std::ranges::contains(rewrite.rules, reason->rule)) continue;
          trial.tables.insert(table);
          trial.rules.insert(reason->rule);
          blockers.push_back(reason->span);
        }
        const bool is_allowed = (rewrite.safe || options_.unsafe) &&
                                (rewrite.scope != Rewrite::Scope::statement || side().table(*target.object));
        if (is_allowed && !blockers.empty() && propose(std::move(trial), blockers, trials)) break;
      }
    }
    return trials;
  }

  // A fix that is applied alone must not depend on a fix to an upstream table.
  bool stands_alone(const model::Table& table) const {
    const auto& tables = first_.pipeline.tables;
    const auto key = [](const model::Table& one) { return std::tie(one.project, one.name); };
    const auto was = std::ranges::lower_bound(tables, key(table), {}, key);
    return was == tables.end() || was->name != table.name || was->outcome.could_be_incremental ||
           !std::ranges::contains(was->outcome.reasons, model::Obstacle::upstream, &model::Reason::obstacle);
  }

  std::vector<Trial> pin_trials() {
    const std::set<Mention> mentions = wanted();
    const bool together = options_.together && in_place_;
    std::vector<Trial> trials;
    visit_cautious_tables(side().analysis, [&](const model::Table& table, bool follows) {
      const Object& object = side().object(table.object);
      Trial trial{.object = &object, .rewrite = &pinning(), .tables = {&table}};
      for (const char* rule : {"complex-query", "full-upstream"}) {
        if (mentions.contains({table.name.text(), rule})) trial.rules.insert(rule);
      }
      // A table that has a `dtplan:` comment is pinned only in a later pass, once its own finding exists and can be
      // checked against the waiver.
      const bool is_due = !trial.rules.empty() ||
                          (together && follows && is_wanted({.rule = "complex-query", .object = table.name.text()}) &&
                           !object.statement.text().contains("dtplan:"));
      return is_due && is_rewritable(object) && (together || stands_alone(table)) &&
             propose(std::move(trial), {}, trials);
    });
    return trials;
  }

  std::string key_of(const Rewrite& rewrite, const Object& object) const {
    return fmt("{}\n{}\n{}", rewrite.name, side().project_of(object), object.name.text());
  }

  std::shared_ptr<const State> analyzed(Draft draft) const {
    analysis::Analysis result = analysis::trial(side().analysis, draft.overlay());
    return std::make_shared<const State>(std::move(draft), std::move(result));
  }

  // Returns whether there was anything to try.
  bool advance(std::vector<Trial> (Fixer::*make_trials)()) {
    std::vector<Trial> trials = (this->*make_trials)();
    Draft draft = state_->draft;
    if (!to_detach_.empty()) {
      for (const project::Script* script : std::exchange(to_detach_, {})) draft.detach(side().analysis, *script);
      state_ = analyzed(std::move(draft));
      return true;
    }
    if (trials.empty()) return false;
    std::vector<Fix> fixes;
    for (const Trial& trial : trials) {
      fixes.push_back(trial.fix);
      fixes.append_range(trial.companions);
    }
    draft.apply(std::move(fixes));
    std::shared_ptr<const State> next = analyzed(std::move(draft));

    const std::vector<std::string> failed = failed_trials(side(), next->side, trials);
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (failed[i].empty()) continue;
      ++failures_[key_of(*trials[i].rewrite, *trials[i].object)];
      if (trials[i].rewrite != &pinning()) decline(trials[i], failed[i]);
    }
    if (has_failure(failed)) return true;  // the next pass repeats the trials that did not fail
    for (const Trial& trial : trials) {
      if (trial.fix.base) {
        created_.insert(trial.creates->text());
        former_names_[{trial.fix.subject.first, *trial.creates}] = trial.fix.subject;
      }
      has_lifted_ |= trial.rewrite == &clock_lifting();
    }
    state_ = std::move(next);
    return true;
  }

  const FixOptions& options_;
  const analysis::Analysis& first_;
  std::shared_ptr<const State> state_;
  bool in_place_ = true;
  bool has_lifted_ = false;
  std::map<std::string, int> failures_;        // by the key of a rewrite and its object
  std::map<TableKey, TableKey> former_names_;  // for each new base table, the name of the original table
  std::vector<UnreadStamps> unread_stamps_;
  std::set<std::string> created_;
  std::set<std::string> templated_;
  std::map<Mention, std::string> declined_;
  std::set<const project::Script*> to_detach_;
};

}  // namespace

void note_declined(const Fixes& fixes, std::span<Finding> findings) {
  for (Finding& finding : findings) {
    if (const std::string* why = fixes.why_declined(finding.object, finding.rule)) finding.no_fix = *why;
  }
}

Fixes find_fixes(const analysis::Analysis& analysis, const FixOptions& options) {
  Fixes fixes;
  const Activity activity("looking for fixes");
  with_deep_stack([&] { fixes = Fixer(analysis, options).run(); });
  return fixes;
}

Fixes find_fixes(const analysis::Analysis& analysis, std::size_t table, bool drop_stamps) {
  const auto& tables = analysis.pipeline.tables;
  std::set<std::string> names;
  for (const std::size_t index :
       graph_of_tables(analysis.pipeline).reach({&table, 1}, {catalog::Graph::Direction::upstream}))
    names.insert(tables[index].name.text());
  if (tables[table].outcome.verdict == model::Verdict::incremental) return {};
  const auto is_wanted = [&](const Finding& finding) { return names.contains(finding.object); };
  return find_fixes(analysis,
                    FixOptions{.unsafe = true, .together = true, .drop_stamps = drop_stamps, .wanted = is_wanted});
}

Fixes find_fixes(const analysis::Analysis& analysis, std::span<const Finding> findings) {
  std::set<std::string> objects;
  for (const Finding& finding : findings) objects.insert(finding.object);
  const auto is_wanted = [&](const Finding& finding) { return objects.contains(finding.object); };
  return find_fixes(analysis, FixOptions{.unsafe = true, .in_place_only = true, .wanted = is_wanted});
}

}  // namespace dtplan::change
