#include "resolve/overloads.h"

#include <algorithm>
#include <vector>

namespace dtplan::resolve {
namespace {

// The functions of the call's name that take its number of arguments.
std::vector<const catalog::Object*> possible_overloads(const catalog::Index& index, const Call& call) {
  const catalog::Object& found = *call.defined;
  const std::size_t arguments = call.syntax->arguments.size();
  std::vector<const catalog::Object*> overloads;
  for (const catalog::Object* candidate : index.candidates(catalog::Kind::function, found.name)) {
    const auto& routine = candidate->definition->routine;
    if (candidate->name != found.name || candidate->session.project != found.session.project || !routine) continue;
    if (arguments >= routine->required_parameters && arguments <= routine->parameters.size())
      overloads.push_back(candidate);
  }
  return overloads;
}

bool takes_types(const catalog::Object& function, std::span<const knowledge::Type> arguments) {
  const auto parameters = std::span(function.definition->routine->parameter_types).first(arguments.size());
  return std::ranges::equal(parameters, arguments, [](const std::string& parameter, const knowledge::Type& argument) {
    return argument.is_known() && argument.family == knowledge::named_type(parameter).family;
  });
}

}  // namespace

bool is_aggregate_function(const catalog::Object& function) {
  return function.definition->modifier("AGGREGATE") != nullptr;
}

void choose_overload_by_count(const catalog::Index& index, Call& call) {
  const std::vector<const catalog::Object*> overloads = possible_overloads(index, call);
  call.is_overloaded = overloads.size() != 1;
  for (const catalog::Object* overload : overloads) {
    if (overload == overloads.front() || !overload->definition->routine->immutable) call.defined = overload;
  }
}

void choose_overload_by_types(const catalog::Index& index, Call& call, std::span<const knowledge::Type> arguments) {
  if (!call.syntax->argument_names.empty()) return;
  std::vector<const catalog::Object*> overloads = possible_overloads(index, call);
  std::erase_if(overloads, [&](const catalog::Object* overload) { return !takes_types(*overload, arguments); });
  // The query is already bound with this call as an aggregate, or as none.
  if (overloads.size() != 1 || is_aggregate_function(*overloads.front()) != is_aggregate_function(*call.defined))
    return;
  call.defined = overloads.front();
  call.is_overloaded = std::ranges::any_of(arguments, &knowledge::Type::rests_on_table);
}

}  // namespace dtplan::resolve
