#include "pipelines/rule.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

struct SourceFault {
  Span span;
  std::string why;
  bool is_settled = true;
  Confidence confidence = certain;
};

std::string keyword_for(const Object& source) {
  return source.modifier("EVENT") ? "EVENT TABLE" : upper(to_string(source.kind));
}

bool has_outside_catalog(const Object& table) {
  const ast::Option* catalog = table.option("CATALOG");
  return table.modifier("ICEBERG") &&
         (catalog ? !equal_ignoring_case(catalog->value, "SNOWFLAKE")
                  : table.option("CATALOG_TABLE_NAME") || table.option("METADATA_FILE_PATH"));
}

bool has_directory(const Object& stage) {
  const ast::Option* directory = stage.option("DIRECTORY");
  if (!directory) return false;
  const std::vector<ast::Option> nested = sql::nested_options(*directory);
  const ast::Option* enable = sql::find_option(nested, "ENABLE");
  return !enable || !equal_ignoring_case(enable->value, "FALSE");
}

std::optional<SourceFault> fault_of_kind(const Check& check, const Object& stream, const Object& source) {
  const Span name = stream.source->span;
  if (source.kind == Kind::hybrid_table || source.kind == Kind::materialized_view || source.kind == Kind::stream ||
      source.kind == Kind::semantic_view) {
    return SourceFault{name, fmt("no stream can be on a {}", to_string(source.kind))};
  }
  const ast::Identifier& keyword = stream.stream->source_kind;
  const bool is_other_word_for_table = (keyword.name == "TABLE" && source.modifier("EVENT")) ||
                                       (keyword.name == "ICEBERG TABLE" && source.modifier("ICEBERG"));
  if (keyword.name != keyword_for(source)) {
    if (keyword.name == "ICEBERG TABLE" && is_other_word_for_table) return std::nullopt;
    return SourceFault{keyword.span, fmt("it needs ON {}", keyword_for(source)), !is_other_word_for_table};
  }
  if (source.kind == Kind::stage && !source.define->unreadable && !has_directory(source))
    return SourceFault{name, "the stage has no directory table"};
  const model::Table* table = check.table(source);
  if (table && table->outcome.verdict == model::Verdict::full && !table->frozen)
    return SourceFault{name, "the dynamic table refreshes in FULL mode", table->outcome.confidence == certain};
  return std::nullopt;
}

// Checks APPEND_ONLY and INSERT_ONLY. It goes by the keyword, as in ON EXTERNAL TABLE, so that it also works for a
// source that the project does not define.
std::optional<SourceFault> fault_of_type(const Object& stream, const Object& source) {
  const std::string& keyword = stream.stream->source_kind.name;
  const bool is_external = keyword == "EXTERNAL TABLE";
  const bool is_outside = has_outside_catalog(source);
  const ast::Option* append = stream.is_true("APPEND_ONLY") ? stream.option("APPEND_ONLY") : nullptr;
  const ast::Option* insert = stream.is_true("INSERT_ONLY") ? stream.option("INSERT_ONLY") : nullptr;
  if (append && (is_external || is_outside || keyword == "DYNAMIC TABLE" || keyword == "STAGE"))
    return SourceFault{append->span, "APPEND_ONLY is not supported on it"};
  // A table that the project does not define, or an Iceberg table with no CATALOG option, may have an outside catalog.
  const bool may_be_outside = keyword.ends_with("TABLE") && keyword != "DYNAMIC TABLE" &&
                              (!source.defined || (source.modifier("ICEBERG") && !source.option("CATALOG")));
  if (insert && !is_external && !is_outside && !may_be_outside)
    return SourceFault{insert->span,
                       "INSERT_ONLY is only for external tables and Iceberg tables with an outside catalog"};
  const ast::Option* given = stream.option("INSERT_ONLY");
  if (insert || (given && has_placeholder(given->value))) return std::nullopt;
  const auto version = source.number("ICEBERG_VERSION");
  if (is_external || (is_outside && version.value_or(2) < 3))
    return SourceFault{stream.source->span, "it needs INSERT_ONLY = TRUE", is_external || version.has_value()};
  return std::nullopt;
}

std::optional<SourceFault> fault_of_start(const Object& stream) {
  const ast::Moment* moment = stream.stream->moment.get();
  const auto* call = moment && moment->key == "TIMESTAMP" ? moment->value.as<ast::Call>() : nullptr;
  if (!call || call->function.parts != std::vector<std::string>{"CURRENT_TIMESTAMP"}) return std::nullopt;
  return SourceFault{moment->span, "CURRENT_TIMESTAMP() is not yet in the past; leave AT out to start now", true,
                     likely};
}

}  // namespace

void stream_source_unsupported(const Check& check) {
  for (const Object& stream : check.catalog.all()) {
    if (!stream.source || stream.stream != stream.written || !stream.stream || !stream.is_worth_checking()) continue;
    const Object& source = referent_of(*stream.source->object);
    auto fault = source.defined ? fault_of_kind(check, stream, source) : std::nullopt;
    if (!fault) fault = fault_of_type(stream, source);
    if (!fault) fault = fault_of_start(stream);
    if (!fault) continue;
    const bool is_in_doubt = source.contested && &source != stream.source->object;
    check.error_if(fault->is_settled && !is_in_doubt, std::max(fault->confidence, source_of(stream).match), stream,
                   fault->span,
                   fmt("the stream {} cannot be created on {}: {}", stream.quoted(), source.quoted(), fault->why));
  }
}

}  // namespace dtplan::pipelines
