#include "project/terraform/module.h"

#include <algorithm>

#include "base/limits.h"
#include "base/text.h"
#include "jinja/builtins.h"
#include "jinja/error.h"
#include "jinja/operators.h"
#include "project/files/paths.h"
#include "project/templates/script_renderer.h"

namespace dtplan::project::terraform {
namespace {

using jinja::Value;

// Nested modules with `count` or `for_each` multiply their instances, so the total is limited.
constexpr std::size_t most_instances = 4 * limits::dynamic_tables / jinja::limit_shrink;

void refuse(Workspace& workspace, Span place, std::string message) {
  workspace.count_failure();
  workspace.report(
      {.rule = "limit-exceeded", .confidence = Confidence::unknown, .message = std::move(message), .span = place});
}

Value namespace_of(std::function<Value(std::string_view)> member) {
  return jinja::Object{.attribute = std::move(member)};
}

Value pair_of(const Value& key, const Value& value) {
  jinja::Dict pair;
  pair.set("key", key);
  pair.set("value", value);
  return pair;
}

Argument argument_of(const Block& block, const Scope& scope, std::string_view name) {
  const Attribute* attribute = block.attribute(name);
  if (!attribute) return {};
  try {
    return {evaluate(attribute->value, scope), attribute->span};
  } catch (const jinja::Error& error) {
    scope.module->configuration.met_limit |= error.kind == jinja::Error::Kind::limit;
    return {jinja::Opaque{std::string(attribute->value.span.text().substr(0, 80))}, attribute->span, error.what()};
  }
}

Resource resource_of(const Block& block, const Scope& scope) {
  const auto blocks = [&block, scope](std::string_view type) {
    std::vector<Resource> found;
    for (const Block& inner : block.blocks) {
      if (inner.type == type) found.push_back(resource_of(inner, scope));
      if (inner.type != "dynamic" || inner.labels.empty() || inner.labels.front() != type || inner.blocks.empty())
        continue;
      const Attribute* iterator = inner.attribute("iterator");
      for (const auto& [key, value] : entries_of(argument_of(inner, scope, "for_each").value)) {
        Scope each = scope;
        each.names[iterator ? iterator->value.name : inner.labels.front()] = pair_of(key, value);
        found.push_back(resource_of(inner.blocks.front(), each));
      }
    }
    return found;
  };
  return {.type = block.labels.empty() ? "" : block.labels.front(),
          .span = block.span,
          .argument = [&block, scope](std::string_view name) { return argument_of(block, scope, name); },
          .blocks = blocks};
}

// Fills in the attributes that a variable's type declares as optional(TYPE, DEFAULT).
Value with_defaults(const Value& value, const Expression& type, const Scope& scope) {
  if (type.kind != Expression::Kind::call || type.operands.empty()) return value;
  const Expression& inner = type.operands.front();
  if (type.name == "optional") {
    return with_defaults(value.is_none() && type.operands.size() > 1 ? evaluate(type.operands[1], scope) : value, inner,
                         scope);
  }
  if (value.list()) {
    jinja::Values items;
    for (const Value& item : value.list()->items) items.push_back(with_defaults(item, inner, scope));
    return type.name == "set" ? Value::tuple(std::move(items)) : Value(std::move(items));
  }
  if (!value.dict()) return value;
  jinja::Dict filled = *value.dict();
  for (const auto& [key, item] : value.dict()->entries()) {
    if (type.name == "map") filled.set(key, with_defaults(item, inner, scope));
  }
  for (std::size_t i = 0; type.name == "object" && i + 1 < inner.operands.size(); i += 2) {
    const Value* given = filled.find(inner.operands[i].value);
    filled.set(inner.operands[i].value, with_defaults(given ? *given : Value(), inner.operands[i + 1], scope));
  }
  return filled;
}

}  // namespace

std::optional<std::string> local_source(const Folder& caller, const Block& module) {
  const Attribute* source = module.type == "module" ? module.attribute("source") : nullptr;
  if (!source || !source->value.value.text().starts_with('.')) return std::nullopt;
  return resolve(caller.path, source->value.value.text());
}

Value Module::remembered(const std::string& key, const std::function<Value()>& compute) {
  if (const auto found = values_.find(key); found != values_.end()) return found->second;
  Value value = compute();
  // A guessed value is not cached, so that the guess is recorded for each resource that uses it.
  if (!configuration.guess) values_[key] = value;
  return value;
}

Value Module::look_up(const std::string& name) {
  if (name == "var")
    return namespace_of(
        [this](auto member) { return remembered(fmt("var.{}", member), [&] { return variable(member); }); });
  if (name == "path")
    return namespace_of([this](auto member) { return member == "module" ? folder.path : configuration.root; });
  if (name == "data" || name == "terraform") return jinja::Opaque{name};
  return namespace_of([this, name](std::string_view member) {
    const std::string address = fmt("{}.{}", name, member);
    const auto local = name == "local" ? folder.locals.find(member) : folder.locals.end();
    return remembered(address, [&] {
      return local == folder.locals.end() ? reference(address) : evaluate(local->second->value, {this});
    });
  });
}

Value Module::variable(std::string_view name) {
  const auto declared = folder.blocks.find(fmt("var.{}", name));
  const auto setting = [&](std::string_view key) {
    return declared == folder.blocks.end() ? nullptr : declared->second->attribute(key);
  };
  Value unbound = jinja::Opaque{std::string(name)};
  std::optional<Value> value = call_ ? std::nullopt : configuration.given.given(name);
  if (!value && ((setting("sensitive") && setting("sensitive")->value.value.truth()) || suggests_secret(name)))
    return unbound;
  if (call_ && call_->attribute(name)) value = evaluate(call_->attribute(name)->value, caller_);
  if (!call_ && !value) {
    const auto stored = configuration.tfvars.find(name);
    const auto& allows = configuration.workspace.request.allows_tfvar;
    if (stored != configuration.tfvars.end() && allows && !allows(configuration.root, name)) return unbound;
    const Value found = stored != configuration.tfvars.end()
                            ? stored->second
                            : configuration.given.environment(fmt("TF_VAR_{}", name), nullptr);
    if (!found.opaque()) value = found;
  }
  if (!value && setting("default")) value = evaluate(setting("default")->value, {this});
  if (!value) return unbound;
  return setting("type") ? with_defaults(*value, setting("type")->value, {this}) : *value;
}

Value Module::reference(const std::string& address) {
  const auto found = folder.blocks.find(address);
  if (found == folder.blocks.end()) return jinja::Opaque{address};
  const Block& block = *found->second;
  jinja::Values list;
  jinja::Dict map;
  for (const Instance& instance : instances(block)) {
    list.push_back(instance_value(address, block, instance));
    map.set(instance.key, list.back());
  }
  return block.attribute("for_each") ? Value(std::move(map))
         : block.attribute("count")  ? Value(std::move(list))
                                     : list.front();
}

Value Module::instance_value(const std::string& address, const Block& block, const Instance& instance) {
  return namespace_of([this, address, &block, &instance](std::string_view name) {
    return remembered(fmt("{}[{}].{}", address, instance.key.text(), name), [&]() -> Value {
      if (!instance.module) return resource_attribute(address, block, instance.scope, name);
      const auto output = instance.module->folder.blocks.find(fmt("output.{}", name));
      const Attribute* value =
          output == instance.module->folder.blocks.end() ? nullptr : output->second->attribute("value");
      return value ? evaluate(value->value, {instance.module.get()}) : jinja::Opaque{fmt("{}.{}", address, name)};
    });
  });
}

Value Module::resource_attribute(const std::string& address, const Block& block, const Scope& scope,
                                 std::string_view name) {
  const bool is_resource = block.type == "resource" && !suggests_secret(name);
  if (is_resource && block.attribute(name)) return evaluate(block.attribute(name)->value, scope);
  if (!is_resource || !address.starts_with("snowflake_") ||
      (name != "fully_qualified_name" && name != "qualified_name" && name != "id")) {
    return jinja::Opaque{fmt("{}.{}", address, name)};
  }
  std::vector<std::string> parts;
  for (const char* key : {"database", "schema", "name"}) {
    if (const Attribute* part = block.attribute(key)) parts.push_back(evaluate(part->value, scope).text());
  }
  return name == "id" && parts.size() == 1 ? parts.front() : '"' + join(parts, "\".\"") + '"';
}

const Folder* Module::called_folder(const Block& block) const {
  const auto source = local_source(folder, block);
  const auto found = source ? configuration.folders.find(*source) : configuration.folders.end();
  if (found == configuration.folders.end()) return nullptr;
  for (const Module* outer = this; outer; outer = outer->caller_.module) {
    if (&outer->folder == &found->second) return nullptr;
  }
  return &found->second;
}

std::vector<Module::Instance> Module::expand(const Block& block) {
  const bool counted = block.attribute("count") != nullptr;
  if (!counted && !block.attribute("for_each")) return {{.scope = {this}}};
  const Argument given = argument_of(block, {this}, counted ? "count" : "for_each");
  std::optional<Label> guess;
  if (given.value.opaque())
    guess = Label{given.span, "taken as one instance, since it depends on a value that is not known"};
  Value collection = given.value.list() ? Value::tuple(given.value.list()->items) : given.value;
  if (counted) {
    const auto count = guess ? 1 : jinja::apply_filter("int", given.value, {}).integer().value_or(0);
    collection = jinja::Values(static_cast<std::size_t>(std::clamp<std::int64_t>(count, 0, most_instances + 1)));
  }
  std::vector<Instance> all;
  for (const auto& [key, value] : entries_of(collection)) {
    Value state = pair_of(key, value);
    state.dict()->set("index", key);
    all.push_back({.key = key, .scope = {this, {{counted ? "count" : "each", state}}}, .guess = guess});
  }
  return all;
}

const std::vector<Module::Instance>& Module::instances(const Block& block) {
  if (const auto found = instances_.find(&block); found != instances_.end()) return found->second;
  std::vector<Instance> all = configuration.instances > most_instances ? std::vector<Instance>() : expand(block);
  configuration.instances += all.size();
  if (!all.empty() && configuration.instances > most_instances) {
    refuse(configuration.workspace, block.span,
           fmt("the instances of resources and modules exceed the limit of {} here, so the rest was not read",
               most_instances));
    all.clear();
  }
  if (const Folder* called = called_folder(block)) {
    for (Instance& instance : all)
      instance.module = std::make_shared<Module>(configuration, *called, &block, instance.scope);
  }
  return instances_.try_emplace(&block, std::move(all)).first->second;
}

void Module::add_scripts(const std::optional<Label>& outer_guess) {
  Workspace& workspace = configuration.workspace;
  for (const Block& file : folder.files) {
    for (const Block& block : file.blocks) {
      const bool is_resource = block.type == "resource" && !block.labels.empty() && is_analysed(block.labels.front());
      if (block.type == "module" && !called_folder(block)) report_unread_module(workspace, folder, block);
      if (!is_resource && !called_folder(block)) continue;
      for (const Instance& instance : instances(block)) {
        configuration.guess.reset();
        configuration.met_limit = false;
        const auto& guess = instance.guess ? instance.guess : outer_guess;
        if (instance.module) instance.module->add_scripts(guess);
        auto script = is_resource ? script_for(resource_of(block, instance.scope)) : std::nullopt;
        if (!script) continue;
        if (configuration.met_limit && script->sql.text().empty()) {
          refuse(workspace, script->unrendered->span, "this resource was not read: " + script->unrendered->text);
          continue;
        }
        script->guess = guess ? guess : configuration.guess;
        if (script->guess) report_guess(workspace, *script->guess);
        add_script(workspace, configuration.root, "Terraform", std::move(*script));
      }
    }
  }
}

}  // namespace dtplan::project::terraform
