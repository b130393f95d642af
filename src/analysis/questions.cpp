#include "analysis/questions.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "analysis/analyzer.h"
#include "analysis/compilation.h"
#include "analysis/what_if.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "settings/keys.h"

namespace dtplan::analysis {
namespace {

constexpr std::size_t most_lines = 15;
constexpr std::size_t lines_before_measurements = 9;  // leaves room for measurements that narrow the range more
constexpr double narrow_enough = 1.5;                 // stop asking once high / low is this small
constexpr double least_gain = 0.03;                   // a question must cut log(high / low) by this much
constexpr std::size_t tables_planned_in_a_round = 10'000;

TotalBill monthly_bill(const cost::Totals& totals) { return {totals.all_in_dollars(), totals.unpriced}; }

// Adds a dollar to both ends, so that a range of a few cents does not look wide.
double log_width(const TotalBill& bill) { return std::log((bill.dollars.high + 1) / (bill.dollars.low + 1)); }

bool share_heading(const Unknown& a, const Unknown& b) { return a.section == b.section && a.name == b.name; }

class QuestionChooser {
 public:
  explicit QuestionChooser(const Analysis& analysis)
      : analysis_(analysis),
        jobs_(analysis.compilation->request.input.jobs),
        now_(monthly_bill(analysis.evaluation.plan.totals)) {
    for (Unknown& unknown : list_unknowns(analysis)) open_.push_back({std::move(unknown)});
    const std::size_t size = analysis.pipeline.tables.size() + analysis.evaluation.inputs.tasks.size();
    tries_in_a_round_ = std::max<std::size_t>(2, tables_planned_in_a_round / (size + 1));
  }

  std::vector<Question> run() && {
    choose(false, lines_before_measurements);
    choose(true, most_lines);
    std::vector<Unknown> ordered;
    std::ranges::stable_partition(chosen_, [](const Unknown& unknown) { return !unknown.needs_deployment; });
    for (const Unknown& unknown : chosen_) {
      const auto last =
          std::ranges::find_last_if(ordered, [&](const Unknown& one) { return share_heading(one, unknown); });
      ordered.insert(last.empty() ? ordered.end() : last.begin() + 1, unknown);
    }
    std::vector<Question> asked(ordered.size());
    parallel_for(asked.size(), jobs_, [&](std::size_t i) {
      asked[i] = {ordered[i], plan_with(std::span(ordered).first(i + 1)).value_or(now_)};
    });
    return asked;
  }

 private:
  struct Candidate {
    Unknown unknown;
    double gain = std::numeric_limits<double>::infinity();  // from its last try; infinite until then
    TotalBill after;
  };

  // The bill with the example answers applied. Null if one cannot be applied, as when its name is ambiguous.
  std::optional<TotalBill> plan_with(std::span<const Unknown> answers) const try {
    settings::Settings settings = analysis_.settings;
    for (const Unknown& answer : answers) {
      settings::Entry entry{.path = {answer.section, answer.name, answer.key}, .value = answer.example};
      std::erase(entry.path, "");
      settings::apply(entry, settings);
    }
    return monthly_bill(totals_with(analysis_, settings));
  } catch (const Error&) {
    return std::nullopt;
  }

  std::size_t lines_for(const Unknown& unknown) const {
    return std::ranges::any_of(chosen_, [&](const Unknown& one) { return share_heading(one, unknown); }) ? 1 : 2;
  }

  // An answer that makes a table priceable is worth more than any narrowing of the range.
  void try_out(Candidate& candidate) const {
    std::vector<Unknown> answers = chosen_;
    answers.push_back(candidate.unknown);
    candidate.after = plan_with(answers).value_or(now_);
    candidate.gain = candidate.after.unpriced < now_.unpriced ? 100 : log_width(now_) - log_width(candidate.after);
  }

  // Repeatedly picks the question that narrows the range most. Every candidate is tried once; in later rounds a large
  // project retries only the most promising.
  void choose(bool with_measurements, std::size_t line_limit) {
    while (log_width(now_) > std::log(narrow_enough) || now_.unpriced > 0) {
      std::vector<Candidate*> round;
      for (Candidate& one : open_) {
        if ((with_measurements || !one.unknown.needs_deployment) && lines_ + lines_for(one.unknown) <= line_limit)
          round.push_back(&one);
      }
      std::ranges::stable_sort(round, std::greater(), &Candidate::gain);
      const auto untried = std::ranges::count_if(round, [](const Candidate* one) { return std::isinf(one->gain); });
      round.resize(std::min(round.size(), static_cast<std::size_t>(untried) + tries_in_a_round_));
      parallel_for(round.size(), jobs_, [&](std::size_t i) { try_out(*round[i]); });
      const auto best = std::ranges::max_element(round, {}, &Candidate::gain);
      if (best == round.end() || (*best)->gain < least_gain) return;
      now_ = (*best)->after;
      lines_ += lines_for((*best)->unknown);
      chosen_.push_back(std::move((*best)->unknown));
      open_.erase(open_.begin() + (*best - open_.data()));
    }
  }

  const Analysis& analysis_;
  unsigned jobs_;
  TotalBill now_;
  std::size_t tries_in_a_round_ = 0;
  std::vector<Candidate> open_;
  std::vector<Unknown> chosen_;
  std::size_t lines_ = 0;
};

// A target changes how the SQL is rendered, so each one needs a full analysis.
std::vector<TargetBill> bill_targets(const Analysis& analysis) {
  constexpr std::size_t most_planned = 3;
  const Compilation& compilation = *analysis.compilation;
  std::vector<TargetBill> targets;
  const bool is_chosen = !compilation.request.input.target.empty() || !analysis.settings.project.target.empty();
  if (is_chosen || compilation.repository.targets.size() < 2) return targets;
  for (const std::string& name : compilation.repository.targets) targets.push_back({name});
  std::ranges::stable_partition(targets, [](const TargetBill& target) {
    const std::string name = lower(target.name);
    return (name.contains("prod") || name.contains("prd")) && !name.contains("pre") && !name.contains("non");
  });
  for (TargetBill& target : std::span(targets).first(std::min(targets.size(), most_planned))) {
    Request request = compilation.request;
    request.input.target = target.name;
    request.allow_unmatched = true;
    try {
      const Analysis other = analyze(request, &analysis);
      target.bill = monthly_bill(other.evaluation.plan.totals);
    } catch (const Error&) {
      continue;  // the user sees the error on choosing this target
    }
  }
  return targets;
}

}  // namespace

Questions choose_questions(const Analysis& analysis) {
  return {monthly_bill(analysis.evaluation.plan.totals), QuestionChooser(analysis).run(), bill_targets(analysis)};
}

}  // namespace dtplan::analysis
