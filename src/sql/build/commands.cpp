#include "sql/build/commands.h"

#include <algorithm>

#include "base/name.h"
#include "base/text.h"
#include "sql/options.h"
#include "sql/strings.h"

namespace dtplan::sql::build {
namespace {

using enum TokenKind;

ast::ObjectName parent(const Input& input, const Grammar::ParentContext* node) {
  if (node->name) return object_name(input, node->name);
  return {.parts = split_name(string_content(input.text(node))), .span = input.span(node)};
}

void add_unset_options(const Input& input, const Grammar::AnythingContext* node, ast::Define& define) {
  std::string prefix;
  for (const auto* token : node->items) {
    const TokenKind kind = kind_of(token);
    if (kind == TAG || kind == CONTACT) return;
    const std::string key = kind == EXECUTE_AS_USER ? "EXECUTE AS USER" : upper(input.text(token));
    if (key == "TASK_DEFAULTS") {
      prefix = ast::task_default;
    } else if (kind != COMMA && kind != LPAREN && kind != RPAREN) {
      define.unset.push_back(prefix + key);
    }
  }
}

// Stores each setting of TASK_DEFAULTS (...) as a separate option, because SET and UNSET change only those they name.
void add_task_defaults(const ast::Option& all, ast::Define& define) {
  for (ast::Option& option : nested_options(all)) {
    option.key.insert(0, ast::task_default);
    if (!option.computed.empty()) option.computed = {{.text = upper(option.value.substr(1)), .is_variable = true}};
    define.options.push_back(std::move(option));
  }
}

}  // namespace

void add_head(const Input& input, const Grammar::CommandHeadContext* node, ast::Define& define) {
  define.name = object_name(input, node->name);
  define.guarded = node->guard != nullptr;
  if (!node->signature) return;
  ast::Routine routine = signature(input, node->signature);
  define.required_parameters = routine.required_parameters;
  define.parameter_types = std::move(routine.parameter_types);
}

void add_parts(const Input& input, const Grammar::CommandContext* node, ast::Define& define) {
  for (const auto* part : node->parts) {
    if (part->setting) define.options.push_back(option(input, part->setting));
    if (part->user) define.options.push_back({.key = "EXECUTE AS USER", .span = input.span(part)});
    if (part->other)
      (kind_of(part->start) == CLONE ? define.clone_of : define.renamed_to) = object_name(input, part->other);
    for (const auto* named : part->parents) define.after.push_back(parent(input, named));
    if (!part->flag) continue;
    std::string word = upper(input.text(part->flag));
    if (part->bracketed && word == "TASK_DEFAULTS") {
      add_task_defaults({.value = std::string(input.text(part->bracketed)), .span = input.span(part)}, define);
    } else if (part->bracketed) {
      define.options.push_back({std::move(word), std::string(input.text(part->bracketed)), {}, input.span(part)});
    } else {
      define.flags.push_back({std::move(word), input.span(part->flag)});
    }
  }
  if (node->unset) add_unset_options(input, node->unset, define);
}

}  // namespace dtplan::sql::build
