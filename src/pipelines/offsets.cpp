#include "pipelines/offsets.h"

#include <algorithm>

#include "base/text.h"

namespace dtplan::pipelines {
namespace {

// A placeholder may be either.
bool is_false(const Object& stream, std::string_view key) {
  const ast::Option* option = stream.options.find(key);
  return !option || equal_ignoring_case(option->value, "FALSE");
}

}  // namespace

bool starts_from_now(const Object& stream) {
  const ast::Create& create = *stream.create;
  return !create.moment && !create.is_clone && !create.unreadable && is_false(stream, "SHOW_INITIAL_ROWS");
}

bool was_working(const Object& stream, const Site& moment) {
  return std::ranges::none_of(stream.bound, [&](const Link& link) {
    const Removal* removal = link.object->removed_after(stream.site);
    return removal && removal->site.order < moment.order;
  });
}

bool is_standard_stream(const Object& stream) {
  return stream.stream && stream.stream->source_kind.name != "STAGE" && is_false(stream, "APPEND_ONLY") &&
         is_false(stream, "INSERT_ONLY");
}

}  // namespace dtplan::pipelines
