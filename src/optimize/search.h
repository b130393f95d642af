#pragma once

#include <optional>
#include <set>

#include "optimize/candidates.h"
#include "optimize/optimize.h"

namespace dtplan::optimize {

// A copy of a pipeline on which changes are tried and kept.
class Search {
 public:
  enum class Limit { needed_lag, none };

  explicit Search(const analysis::Analysis& deployed);

  Current current() const { return {pipeline_, evaluation_, listed_}; }

  // What the edits would save on top of the changes kept so far. Null if they would break or stop a table, or make one
  // miss its target. With Limit::needed_lag, also null if they exceed a needed_lag or redo an earlier change.
  std::optional<Change> attempt(const Edits& edits, Limit limit = Limit::needed_lag);
  void keep(const Edits& edits);

  // The saving in credits, with the storage saved converted to credits at their prices.
  double worth(const Change& change) const;
  bool is_worthwhile(const std::optional<Change>& change) const;

  std::size_t attempts() const { return attempts_; }
  analysis::Evaluation evaluate_fully() { return analysis::evaluate(pipeline_, settings_); }

 private:
  struct Attempt {
    Edits edits;
    analysis::Evaluation evaluation;
  };

  bool is_acceptable(const analysis::Evaluation& changed, std::size_t table, Limit limit) const;

  const analysis::Analysis& deployed_;
  model::Pipeline pipeline_;  // as changed so far
  model::Pipeline trial_;     // the same, except during an attempt
  settings::Settings settings_;
  analysis::Evaluation evaluation_;
  std::optional<Attempt> last_attempt_;  // most changes are kept right after their attempt, and need no second plan
  std::vector<bool> listed_;
  std::set<std::pair<Edit::Kind, std::size_t>> changed_;
  std::size_t attempts_ = 0;
};

}  // namespace dtplan::optimize
