#include "pipelines/rule.h"

namespace dtplan::pipelines {

void stream_read_twice_without_transaction(const Check& check) {
  for (const Run& run : check.world.runs) {
    // A procedure that others call is judged with them, since they may open the transaction.
    if (!run.owner || run.owner->gone || run.is_called) continue;
    for (const Reread& reread : run.rereads) {
      const Act& act = run.acts[reread.act];
      Finding& finding =
          check.error(reread.confidence, *act.within, reread.read.span,
                      fmt("{} reads the stream {} again after consuming it, and finds those changes gone",
                          act.within->quoted(), reread.read.object->quoted()));
      finding.label = "no longer has the changes";
      finding.trail = act.calls;
      if (reread.consumed_at != reread.read.span) finding.trail.push_back({reread.consumed_at, "consumed here"});
      if (reread.commit) finding.trail.push_back({reread.commit, "DDL commits the transaction"});
    }
  }
}

}  // namespace dtplan::pipelines
