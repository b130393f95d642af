#pragma once

#include "analysis/ddl/additions.h"
#include "optimize/candidates.h"
#include "optimize/optimize.h"

namespace dtplan::optimize {

// One statement, or a comment that says what to change by hand.
struct Step {
  std::string sql;       // as the user would write it, with placeholders
  std::string rendered;  // as it is analysed; empty for a comment
  const catalog::Object* table = nullptr;
  analysis::ddl::Context context;
  bool redefines = false;
  std::string by_hand;  // the comment to give if it cannot be run after the steps before it
  std::vector<std::string> catches;
};

class Statements {
 public:
  explicit Statements(const analysis::Analysis& analysis);

  // Why the change is unsafe, if it is: a table would have to be recreated, and would lose something or be refused.
  std::optional<std::string> loss(const Change& change) const;

  // `changes` are in the order in which they were made.
  std::vector<Step> steps(std::span<const Change> changes, std::span<const std::size_t> order) const;

 private:
  Step alteration(const Edit& edit) const;
  Step redefinition(std::size_t index, std::optional<model::Mode> mode, bool transient) const;
  bool may_keep_longer_than_a_day(const catalog::Object& table) const;
  std::pair<const project::Script*, std::string_view> written_warehouse(std::size_t index) const;
  std::optional<std::string> warehouse_name(std::size_t index) const;
  const catalog::Object& object(std::size_t table) const { return *objects_[analysis_.pipeline.tables[table].object]; }

  const analysis::Analysis& analysis_;
  analysis::ddl::Spelling spelling_;
  analysis::ddl::Additions additions_;
  std::vector<const catalog::Object*> objects_;  // by id
};

std::vector<std::string> script_of(std::span<const Step> steps, bool with_catches);

// The first error that the steps add to the project.
std::optional<std::string> error_added_by(std::span<const Step> steps, const analysis::Analysis& analysis);

bool can_be_transient(const model::Table& table);

}  // namespace dtplan::optimize
