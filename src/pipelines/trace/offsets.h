#pragma once

#include "pipelines/run.h"

namespace dtplan::pipelines {

// Which streams a run has consumed so far, on any path to the current statement, and in which transactions.
class Offsets {
 public:
  void begin(std::size_t transaction);
  void commit(Span by_ddl = {});
  void roll_back();
  void forget(const Object& stream) { consumed_.erase(&stream); }

  // Records the streams that the run's last step consumes. Adds a Reread for each that it reads after an earlier step
  // consumed it, unless both are in one transaction.
  void pass(Run& run, Confidence confidence);

  // Merges the state of another branch. A stream that only one branch consumed is no longer certain.
  void join(const Offsets& other);

  std::size_t transaction() const { return transaction_; }
  void resume(std::size_t transaction) { transaction_ = transaction; }

 private:
  struct Consumption {
    Span span;
    std::size_t transaction = 0;
    Span commit;
    bool certain = true;
  };

  std::size_t transaction_ = 0;  // the open transaction's number, or 0 if none is open
  std::map<const Object*, Consumption> consumed_;
};

}  // namespace dtplan::pipelines
