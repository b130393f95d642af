#include "pipelines/formats.h"
#include "pipelines/rule.h"
#include "sql/options.h"

namespace dtplan::pipelines {
namespace {

void report_format_faults(const Check& check, const Object& about, Span statement, std::span<const ast::Option> options,
                          const std::string& inherited_type) {
  for (FormatFault& fault : format_faults(options, inherited_type))
    check.error(certain, about, fault.span, std::move(fault.message)).statement = statement;
}

// The TYPE of a named file format. Empty when the project does not say.
std::string type_of_format(const Object* format) {
  if (!format || !format->defined || format->define->unreadable || format->define->clone_of) return {};
  const ast::Option* type = format->option("TYPE");
  return type ? upper(type->value) : "CSV";
}

std::string type_in_option(const Check& check, const ast::Option& option, const catalog::Session& scope) {
  if (const auto name = sql::named_format(option))
    return type_of_format(check.catalog.index().find(lookup(Kind::file_format, *name, scope)).object);
  const std::vector<ast::Option> nested = sql::nested_options(option);
  const ast::Option* type = sql::find_option(nested, "TYPE");
  return type ? upper(type->value) : "CSV";
}

// Options with no TYPE are checked against the type of the format that they name, or else of the stage's format.
void check_inline_format(const Check& check, const Object& about, Span statement, const ast::Option* option,
                         const catalog::Session& scope, const std::string& of_stage = "CSV") {
  if (!option) return;
  report_format_faults(check, about, statement, sql::nested_options(*option),
                       sql::named_format(*option) ? type_in_option(check, *option, scope) : of_stage);
}

void check_definition_formats(const Check& check, const Object& object, Span statement,
                              std::span<const ast::Option> options) {
  if (object.kind == Kind::file_format)
    return report_format_faults(check, object, statement, options, type_of_format(&object));
  for (const char* key : {"FILE_FORMAT", "STAGE_FILE_FORMAT"})
    check_inline_format(check, object, statement, sql::find_option(options, key), home_of(object));
}

void check_copy_format(const Check& check, const Run& run, const Step& step) {
  const ast::Option* own = sql::find_option(step.dml->options, "FILE_FORMAT");
  const ast::Option* of_stage = step.stage ? step.stage->option("FILE_FORMAT") : nullptr;
  const std::string stage_type = of_stage ? type_in_option(check, *of_stage, home_of(*step.stage)) : "CSV";
  const Object outside{.name = {.object = "COPY"}, .session = *run.session};
  const Object& about = step.within             ? *step.within
                        : !step.targets.empty() ? *step.targets.front().object
                        : step.stage            ? *step.stage
                                                : outside;
  check_inline_format(check, about, step.statement->span, own, step.scope, stage_type);
  const std::string type = own ? type_in_option(check, *own, step.scope) : stage_type;
  if (step.dml->verb == ast::Dml::Verb::unload && (type == "AVRO" || type == "ORC" || type == "XML")) {
    check
        .error(certain, about, own ? own->span : step.head,
               fmt("COPY cannot unload to {}, which is only for loading", type))
        .statement = step.statement->span;
  }
}

}  // namespace

void stage_file_format_invalid(const Check& check) {
  for (const Action& change : check.catalog.actions()) {
    if ((change.kind == Kind::stage || change.kind == Kind::file_format) && !change.options().empty() &&
        change.is_worth_checking())
      check_definition_formats(check, referent_of(*change.object), change.statement->span, change.options());
  }
  for (const Object& object : check.catalog.all()) {
    if (!object.is_worth_checking()) continue;
    if (object.written && object.kind != Kind::dynamic_table)
      check_definition_formats(check, object, object.statement, object.written->properties.options);
    if (object.define && object.local)
      check_definition_formats(check, object, object.statement, object.define->options);
  }
  check.for_each_step([&](const Run& run, const Step& step) {
    if (step.dml && step.dml->location) check_copy_format(check, run, step);
  });
}

}  // namespace dtplan::pipelines
