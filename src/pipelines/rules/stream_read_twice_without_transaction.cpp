#include "pipelines/rule.h"

namespace dtplan::pipelines {

void stream_read_twice_without_transaction(const Check& check) {
  for (const Run& run : check.dataflow.runs) {
    // A procedure that others call is checked as part of their runs, since a caller may open the transaction.
    if (!run.owner || run.owner->dropped || run.is_called) continue;
    for (const Reread& reread : run.rereads) {
      const Step& step = run.steps[reread.step];
      Finding& finding =
          check.error_if(reread.confidence == certain, certain, *step.within, reread.read.span,
                         fmt("{} reads the stream {} again after consuming it, and finds those changes gone",
                             step.within->quoted(), reread.read.object->quoted()));
      finding.label = "no longer has the changes";
      finding.trail = step.calls;
      if (reread.consumed_at != reread.read.span) finding.trail.push_back({reread.consumed_at, "consumed here"});
      if (reread.commit) finding.trail.push_back({reread.commit, "DDL commits the transaction"});
    }
  }
}

}  // namespace dtplan::pipelines
