#pragma once

#include "pipelines/dataflow.h"
#include "settings/settings.h"

namespace dtplan::pipelines {

// Whether a stream begins at the moment of its creation, and so misses what came before.
bool starts_from_now(const Object& stream);

// Whether the stream still worked at `moment`: none of its sources had been replaced, dropped or swapped.
bool was_working(const Object& stream, const LogPosition& moment);

// Whether it delivers updates and deletes as well as inserts.
bool is_standard_stream(const Object& stream);

// The tables or the stage whose changes a stream delivers.
std::vector<const Object*> tables_under(const Object& stream, const Dataflow& dataflow);

// Whether the stream's tables are never updated, so that it has no DELETE and INSERT pairs. True if the settings say
// append_only, or if the project is seen to append to them. An update anywhere in the project overrules both.
bool has_no_updates(const Object& stream, const Dataflow& dataflow, const settings::Settings& settings);

std::string_view mode_of(const Object& stream);  // "standard", "append-only" or "insert-only"

// How often a stream is consumed: by the scheduled task whose longest gap between runs is the shortest.
struct Draining {
  const Object* driver = nullptr;  // driver_of(that task); null when there is none
  std::optional<double> longest_gap_seconds;
  bool also_unscheduled = false;  // another task consumes it, at times that are not known
};

Draining draining_of(const Object& stream, const Dataflow& dataflow);

}  // namespace dtplan::pipelines
