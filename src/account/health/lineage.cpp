#include "account/health/lineage.h"

#include <algorithm>
#include <ranges>

#include "account/sql_text.h"
#include "base/text.h"
#include "sql/strings.h"

namespace dtplan::account {
namespace {

constexpr std::size_t most_downstream = 12;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view other) { return equal_ignoring_case(word, other); });
}

bool is_written_to(std::span<const Lexeme> tokens, std::size_t i) {
  if (i == 0 || is_one_of(tokens[i].text, {"SET", "IF", "TABLE"})) return false;
  if (is_one_of(tokens[i - 1].text, {"INTO", "UPDATE", "TABLE", "TRUNCATE"})) return true;
  return i > 1 && is_one_of(tokens[i - 2].text, {"DELETE"}) && is_one_of(tokens[i - 1].text, {"FROM"});
}

}  // namespace

std::optional<Name> qualified(std::string_view written, const Name& owner) {
  auto name = parse_name(written);
  if (name && name->schema.empty()) name->schema = name->database.empty() ? owner.schema : "PUBLIC";
  if (name && name->database.empty()) name->database = owner.database;
  return name;
}

Lineage::Lineage(const Metadata& metadata) : metadata_(metadata) {
  Feeds feeds;
  for (const auto& [name, task] : metadata.tasks) add_task(name, task, feeds);
  for (const auto& [name, table] : metadata.dynamic_tables) add_dynamic_table(name, table, feeds);
  for (const auto& [name, stream] : metadata.streams) {
    if (const auto source = qualified(stream.table_name, name)) feeds.emplace(*source, name);
  }
  std::set<Name> names;
  for (const auto& [from, to] : feeds) names.insert({from, to});
  names_.assign_range(names);
  std::vector<catalog::Edge> edges;
  edges.reserve(feeds.size());
  for (const auto& [from, to] : feeds) edges.push_back({vertex_of(from), vertex_of(to)});
  graph_ = {names_.size(), edges};
  find_roots();
  find_finalizers();
}

std::size_t Lineage::vertex_of(const Name& name) const {
  const auto found = std::ranges::lower_bound(names_, name);
  return found != names_.end() && *found == name ? static_cast<std::size_t>(found - names_.begin()) : names_.size();
}

void Lineage::add_task(const Name& name, const Task& task, Feeds& feeds) const {
  for (const Name& predecessor : task.predecessors) feeds.emplace(predecessor, name);
  const auto note_stream = [&](const std::optional<Name>& read) {
    if (read && metadata_.streams.contains(*read)) feeds.emplace(*read, name);
  };
  for (const Lexeme& token : lexemes_of(task.condition)) {
    if (token.kind == Lexeme::Kind::string) note_stream(qualified(sql::string_content(token.text), name));
  }
  const std::vector<Lexeme> tokens = lexemes_of(task.definition);
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].kind != Lexeme::Kind::name) continue;
    const auto mentioned = qualified(tokens[i].text, name);
    note_stream(mentioned);
    if (mentioned && is_written_to(tokens, i)) feeds.emplace(name, *mentioned);
  }
}

void Lineage::add_dynamic_table(const Name& name, const DynamicTable& table, Feeds& feeds) {
  if (table.inputs) {
    for (const Name& input : *table.inputs) feeds.emplace(input, name);
    return;
  }
  const std::vector<Lexeme> tokens = lexemes_of(table.text);
  for (std::size_t i = 1; i < tokens.size(); ++i) {
    if (tokens[i].kind != Lexeme::Kind::name || !is_one_of(tokens[i - 1].text, {"FROM", "JOIN"})) continue;
    if (const auto input = qualified(tokens[i].text, name)) feeds.emplace(*input, name);
  }
}

void Lineage::find_roots() {
  for (const auto& [root, task] : metadata_.tasks) {
    if (!task.predecessors.empty()) continue;
    std::vector<Name>& members = members_[root] = {root};
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (const catalog::Edge& edge : graph_.out_of(vertex_of(members[i]))) {
        const Name& child = names_[edge.to];
        const auto found = metadata_.tasks.find(child);
        const bool follows = found != metadata_.tasks.end() && !found->second.predecessors.empty();
        if (follows && roots_.try_emplace(child, root).second) members.push_back(child);
      }
    }
  }
}

// The link is read from both ends, since the role may see only the root or only the finalizer. It adds no edge to
// the graph: a finalizer runs after failures too, so nothing blocks it.
void Lineage::find_finalizers() {
  const auto link = [&](const Name& root, const Name& finalizer) {
    if (!roots_.try_emplace(finalizer, root).second) return;
    members_.erase(finalizer);
    members_.try_emplace(root, std::vector{root}).first->second.push_back(finalizer);
  };
  for (const auto& [name, task] : metadata_.tasks) {
    if (task.finalizer) link(name, *task.finalizer);
    if (task.finalized_root) link(*task.finalized_root, name);
  }
}

Advice Lineage::impact_of(const Name& name) const {
  Advice advice;
  const std::size_t start = vertex_of(name);
  const std::vector<std::size_t> reached = graph_.reach({&start, 1}, {.most = most_downstream + 2});
  advice.more_downstream = reached.size() > most_downstream + 1;
  for (const std::size_t vertex : reached | std::views::drop(1) | std::views::take(most_downstream))
    advice.downstream.push_back(names_[vertex].text());
  return advice;
}

const Name& Lineage::root_of(const Name& task) const {
  const auto found = roots_.find(task);
  return found == roots_.end() ? task : found->second;
}

bool Lineage::knows_root_of(const Name& task) const {
  const auto found = metadata_.tasks.find(root_of(task));
  if (found == metadata_.tasks.end()) return roots_.contains(task);
  const Task& root = found->second;
  if (!root.schedule.empty() || root.graph) return true;
  return root.predecessors.empty() && !root.links_are_unread && (root.has_relations || roots_.contains(task));
}

std::optional<Name> Lineage::graph_object_of(const Name& task) const {
  for (const Name* name : {&task, &root_of(task)}) {
    const auto found = metadata_.tasks.find(*name);
    if (found != metadata_.tasks.end() && found->second.graph) return found->second.graph;
  }
  return std::nullopt;
}

std::string Lineage::starter_of(const Name& task) const {
  const auto graph = graph_object_of(task);
  return graph ? "TASK GRAPH " + sql_name(*graph) : "TASK " + sql_name(root_of(task));
}

std::vector<Name> Lineage::members_of(const Name& root) const {
  const auto found = members_.find(root);
  return found == members_.end() ? std::vector{root} : found->second;
}

std::vector<Name> Lineage::tasks_reading(const Name& stream) const {
  std::vector<Name> tasks;
  for (const catalog::Edge& edge : graph_.out_of(vertex_of(stream))) {
    if (metadata_.tasks.contains(names_[edge.to])) tasks.push_back(names_[edge.to]);
  }
  return tasks;
}

}  // namespace dtplan::account
