#include "pipelines/rule.h"
#include "pipelines/update_pairs.h"

namespace dtplan::pipelines {

void stream_merge_ignores_update_pairs(const Check& check) {
  check.for_each_step([&](const Run& run, const Step& step) {
    if (!step.dml || step.dml->verb != ast::Dml::Verb::merge || (run.owner && run.owner->dropped)) return;
    const auto is_standard = [&](const Access& read) {
      return is_standard_stream(*read.object) && !has_no_updates(*read.object, check.dataflow, check.settings);
    };
    const auto stream = std::ranges::find_if(step.reads, is_standard);
    if (stream == step.reads.end()) return;
    const auto reached = clause_reached_by_old_rows(step, *stream);
    if (!reached) return;
    Finding& finding = check.error_if(reached->confidence == certain && !stream->object->contested, stream->match,
                                      step.within ? *step.within : *stream->object, reached->clause->keyword,
                                      fmt("this MERGE gets both the old row and the new row of each update in the "
                                          "stream {}, so it fails or applies the old row",
                                          stream->object->quoted()));
    finding.label = "an update's old row, marked DELETE, gets here";
    finding.trail.push_back({stream->span, "a standard stream"});
    if (!step.within) finding.statement = step.statement->span;
  });
}

}  // namespace dtplan::pipelines
