#include <algorithm>

#include "base/placeholder.h"
#include "refresh/rule.h"

namespace dtplan::refresh {
namespace {

const std::vector<std::string>& known_options() {
  static const std::vector<std::string> options = {"TARGET_LAG",
                                                   "WAREHOUSE",
                                                   "REFRESH_MODE",
                                                   "INITIALIZE",
                                                   "COMMENT",
                                                   "SCHEDULER",
                                                   "INITIALIZATION_WAREHOUSE",
                                                   "DATA_RETENTION_TIME_IN_DAYS",
                                                   "MAX_DATA_EXTENSION_TIME_IN_DAYS",
                                                   "COPY",
                                                   "ROW_TIMESTAMP",
                                                   "CHANGE_TRACKING",
                                                   "DEFAULT_DDL_COLLATION",
                                                   "LOG_LEVEL",
                                                   "DATA_METRIC_SCHEDULE",
                                                   "EXTERNAL_VOLUME",
                                                   "CATALOG",
                                                   "BASE_LOCATION",
                                                   "TARGET_FILE_SIZE",
                                                   "PATH_LAYOUT",
                                                   "ICEBERG_VERSION",
                                                   "TABLE_PROPERTIES"};
  return options;
}

}  // namespace

void unknown_option(const Usage& usage) {
  for (const catalog::Object* object : usage.catalog.objects()) {
    if (!usage.table(object)) continue;
    const auto note = [&](const std::string& word, Span span) {
      const auto near = nearest(word, known_options());
      usage.report(Severity::note, unknown, *object, span,
                   fmt("`{}` is not an option that dtplan knows, so it was ignored{}", word,
                       near.empty() ? "" : fmt("; did you mean {}?", near.front())));
    };
    for (const auto& [key, option] : object->options) {
      if (!std::ranges::contains(known_options(), key)) note(key, option.span);
    }
    for (const ast::Identifier& flag : object->written->properties.flags) {
      if (flag.name != "REQUIRE" && flag.name != "USER" && !has_placeholder(flag.name)) note(flag.name, flag.span);
    }
  }
}

}  // namespace dtplan::refresh
