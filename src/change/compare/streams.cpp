#include <algorithm>

#include "base/text.h"
#include "change/compare/hazards.h"
#include "change/tools/tool.h"
#include "pipelines/streams.h"

namespace dtplan::change {
namespace {

class OffsetCheck {
 public:
  OffsetCheck(const Deployment& deployment, std::vector<Finding>& findings)
      : deployment_(deployment), findings_(findings), found_by_check_(streams_at_fault(deployment.after)) {
    for (const auto& known : streams_at_fault(deployment.before)) found_by_check_.erase(known);
  }

  void check(const Object& stream) {
    const Object* old = counterpart(deployment_.before, stream);
    if (!old || !old->source || !stream.source || !is_working(*old)) return;
    if (!is_replaced(stream)) {
      if (is_working(stream)) check_sources(*old, stream);
      return;
    }
    // Once a migration has replaced the source, replacing the stream is the repair.
    const bool is_repair = stream.deployment() == project::Deployment::versioned &&
                           std::ranges::any_of(sources_of(*old), [&](const catalog::Link& link) {
                             const Object* table = counterpart(deployment_.after, *link.object);
                             return table ? is_replaced(*table) : link.object->defined;
                           });
    const bool check_sees_it = stream.deployment() == project::Deployment::versioned && stream.written->or_replace &&
                               stream.replaced && stream.replaced->defined;
    if (is_repair || check_sees_it || !pipelines::starts_from_now(stream) || goes_on_every_run(stream)) return;
    report(stream, "stream-offset-discarded", stream, confidence_of(stream), tool_of(stream).to_keep_offset,
           fmt("this change replaces the stream {}, and loses the changes that it holds", stream.quoted()));
  }

 private:
  using Faults = std::set<std::pair<std::string_view, std::string_view>>;  // a rule and a stream

  static Faults streams_at_fault(const Side& side) {
    Faults faults;
    for (const Finding& finding : side.analysis.findings) {
      if (finding.rule.starts_with("stream-")) faults.emplace(finding.rule, finding.object);
    }
    return faults;
  }

  static const Object* counterpart(const Side& side, const Object& object) {
    const Object* found = side.catalog.index().find({object.kind, object.name, &object.session, false, true}).object;
    return found && found->is_live() ? found : nullptr;
  }

  static bool is_working(const Object& stream) { return pipelines::was_working(stream, {.order = UINT32_MAX}); }

  // An object that every run replaces is not this change's fault; `check` reports it.
  static bool goes_on_every_run(const Object& object) {
    return object.session.script->replaced_on_every_run || object.deployment() == project::Deployment::always;
  }

  // Certain if the project's own SQL replaces it.
  static Confidence confidence_of(const Object& replaced) {
    const bool is_run = replaced.deployment() != project::Deployment::dump;
    return is_run && replaced.written->or_replace ? Confidence::certain : Confidence::likely;
  }

  bool is_replaced(const Object& object) const {
    return deployment_.planned(object).kind == PlannedChange::Kind::replaced;
  }

  std::vector<catalog::Link> sources_of(const Object& old_stream) const {
    std::vector<catalog::Link> sources = {source_of(old_stream)};
    sources.append_range(deployment_.before.analysis.compilation->dataflow.under(*sources.front().object));
    return sources;
  }

  void check_sources(const Object& old_stream, const Object& stream) {
    for (const catalog::Link& link : sources_of(old_stream)) {
      const Object& old_table = *link.object;
      if (!old_table.is_live()) continue;
      const Object* table = counterpart(deployment_.after, old_table);
      const bool is_dropped = !table && deployment_.drops(old_table) &&
                              source_of(stream).object->name == source_of(old_stream).object->name;
      if (!is_dropped && (!table || !is_replaced(*table) || goes_on_every_run(*table))) continue;
      report(stream, "stream-source-replaced", table ? *table : stream,
             std::max(table ? confidence_of(*table) : Confidence::likely, link.match),
             table ? tool_of(*table).to_keep_source : "remove the stream too, or keep its source",
             fmt("this change {} {}, which leaves the stream {} stale for good", table ? "replaces" : "drops",
                 old_table.quoted(), stream.quoted()));
      return;
    }
  }

  void report(const Object& stream, std::string rule, const Object& cause, Confidence confidence, std::string_view help,
              std::string message) {
    const std::string name = stream.name.text();
    if (found_by_check_.contains({rule, name})) return;
    const Span verb = cause.written && cause.written->or_replace ? cause.written->or_replace : cause.span;
    // A GET_DDL dump says OR REPLACE for every object, however the account was really changed.
    const bool is_dump = cause.deployment() == project::Deployment::dump;
    findings_.push_back({.rule = std::move(rule),
                         .severity = is_dump ? Severity::warning : Severity::error,
                         .confidence = confidence,
                         .message = std::move(message),
                         .help = std::string(help),
                         .source = tool_of(cause).source,
                         .object = name,
                         .span = cover(verb, cause.span),
                         .statement = cause.statement});
  }

  const Deployment& deployment_;
  std::vector<Finding>& findings_;
  Faults found_by_check_;  // findings that only the new side has; `diff` lists these already
};

}  // namespace

void find_lost_offsets(const Deployment& deployment, std::vector<Finding>& findings) {
  OffsetCheck offsets(deployment, findings);
  for (const Object* stream : deployment.after.catalog.streams()) {
    if (!stream->dropped) offsets.check(*stream);
  }
}

}  // namespace dtplan::change
