#include "base/encoding.h"
#include "base/text.h"
#include "project/documents/document.h"
#include "project/files/paths.h"
#include "project/terraform/resource.h"

namespace dtplan::project::terraform {
namespace {

struct Instance {
  const Node* resource = nullptr;  // has the type and the address
  const Node* values = nullptr;
  const Node* unknown = nullptr;  // true where a value is known only after apply
  const Node* sensitive = nullptr;
};

// Reads a resource's values, and records their spans. A plan or a state holds secrets, so findings quote a copy of the
// file in which all other text is blanked.
struct Viewer {
  const SourceFile* shown = nullptr;
  std::vector<Span> seen;

  Span see(Span span) {
    if (!span) return span;
    seen.push_back(span);
    return {shown, span.begin, span.end};
  }

  Argument argument(const Instance& instance, std::string_view name) {
    const Node& node = (*instance.values)[name];
    const Node& address =
        (*instance.resource)["address"] ? (*instance.resource)["address"] : (*instance.resource)["name"];
    const bool sensitive = (*instance.sensitive)[name].is_true();
    if (sensitive || (*instance.unknown)[name].is_true()) {
      return {jinja::Opaque{fmt("{}.{}", address.text, name)}, see(address.span),
              sensitive ? "it is marked as sensitive" : "it is known only after apply"};
    }
    if (!node) return {};
    if (node.kind == Node::Kind::string) return {align(node.text, see(node.span)), see(node.entry())};
    return {node.value(), see(node.kind == Node::Kind::plain ? node.entry() : node.key_span)};
  }

  Resource resource(const Instance& instance) {
    const Node& own = *instance.resource;
    return {.type = own["type"].text,
            .span = see((own["address"] ? own["address"] : own["name"]).span),
            .argument = [this, instance](std::string_view name) { return argument(instance, name); },
            .blocks =
                [this, instance](std::string_view type) {
                  std::vector<Resource> blocks;
                  const auto mark = [&](const Node& marks) {
                    const auto& all = marks[type].children;
                    return blocks.size() < all.size() ? &all[blocks.size()] : &marks[""];
                  };
                  for (const Node& block : (*instance.values)[type].children)
                    blocks.push_back(
                        resource({instance.resource, &block, mark(*instance.unknown), mark(*instance.sensitive)}));
                  return blocks;
                },
            .from_json = true};
  }
};

using Changes = std::unordered_map<std::string_view, const Node*>;

bool is_wanted(const Node& resource) { return resource["mode"].text != "data" && is_analysed(resource["type"].text); }

void collect(const Node& module, const Changes& changes, std::vector<Instance>& instances) {
  for (const Node& resource : module["resources"].children) {
    if (!is_wanted(resource)) continue;
    const Node& nothing = resource[""];
    const auto change = changes.find(resource["address"].text);
    const Node& unknown = change == changes.end() ? nothing : (*change->second)["after_unknown"];
    if (resource["values"])
      instances.push_back({&resource, &resource["values"], &unknown, &resource["sensitive_values"]});
    for (const Node& stored : resource["instances"].children)
      instances.push_back({&resource, &stored["attributes"], &nothing, &nothing});
  }
  for (const Node& child : module["child_modules"].children) collect(child, changes, instances);
}

std::vector<Instance> instances_of(const Node& root) {
  Changes changes;
  for (const Node& change : root["resource_changes"].children) changes[change["address"].text] = &change["change"];
  const Node& values = root["planned_values"] ? root["planned_values"] : root["values"];
  std::vector<Instance> instances;
  collect(values ? values["root_module"] : root, changes, instances);
  if (values) return instances;
  for (const Node& resource : root["resource_changes"].children) {
    const Node& change = resource["change"];
    if (is_wanted(resource) && change["after"])
      instances.push_back({&resource, &change["after"], &change["after_unknown"], &change["after_sensitive"]});
  }
  return instances;
}

}  // namespace

Output output_kind(Workspace& workspace, const std::string& path) {
  const std::string start = decode_text(workspace.tree().head(path, 65536));
  const bool shown = start.contains("\"format_version\"") && start.contains("\"root_module\"");
  if (!shown && !start.contains("\"terraform_version\"") && !start.contains("\"planned_values\"")) return Output::none;
  return start.contains("\"planned_values\"") || start.contains("\"variables\"") ? Output::plan : Output::state;
}

void read_output(Workspace& workspace, const std::string& path) {
  const auto root = load_json(workspace, path, [](std::size_t depth, std::string_view key) {
    if (depth == 1)
      return key == "planned_values" || key == "values" || key == "resource_changes" || key == "resources";
    return key != "before" && key != "outputs";
  });
  if (!root) return;
  const auto instances = instances_of(*root);
  const SourceFile* file = workspace.load(path);
  Viewer trial{.shown = file};
  for (const Instance& instance : instances) {
    const std::size_t before = trial.seen.size();
    if (!script_for(trial.resource(instance))) trial.seen.resize(before);
  }
  Viewer viewer{.shown = workspace.veiled(*file, std::move(trial.seen))};
  for (const Instance& instance : instances) {
    if (auto script = script_for(viewer.resource(instance)))
      add_script(workspace, std::string(parent_of(path)), "Terraform JSON", std::move(*script));
  }
}

}  // namespace dtplan::project::terraform
