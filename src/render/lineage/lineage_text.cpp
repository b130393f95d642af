#include <algorithm>
#include <deque>

#include "base/text.h"
#include "render/findings_text.h"
#include "render/lineage/lineage.h"
#include "render/page.h"
#include "render/snippet.h"

namespace dtplan::render {
namespace {

using lineage::Role;

class LineageText {
 public:
  LineageText(const lineage::Answer& answer, const Style& style)
      : answer_(answer),
        graph_(answer.graph),
        style_(style),
        names_(answer.analysis, style),
        outputs_(graph_.columns.size()),
        decided_(graph_.columns.size()) {
    for (const std::size_t relation : answer.relations) {
      for (const lineage::Input& input : graph_.relations[relation].rows.inputs) note_decided(input, relation);
      for (const std::size_t column : answer.columns_of(relation)) {
        for (const lineage::Input& input : graph_.columns[column].feed.inputs) {
          input.role == Role::value ? outputs_[input.column].push_back(column) : note_decided(input, relation);
        }
      }
    }
  }

  std::string text() && {
    if (answer_.focus_column) {
      add_column(*answer_.focus_column);
    } else if (answer_.focus) {
      add_focus(*answer_.focus);
    } else {
      for (const std::size_t relation : answer_.relations) add_relation(relation);
      if (answer_.relations.empty()) text_ += "No tables, views or streams were found.\n\n";
    }
    return text_ + closing_text(answer_.analysis, style_);
  }

 private:
  // Deeper columns start a tree of their own, so that neither the margin nor the recursion grows with a chain.
  static constexpr std::size_t deepest = 12;

  enum class Way { up, down };

  // A column, which may have branches of its own, or a remark.
  struct Branch {
    std::optional<std::size_t> column;
    std::string remark;
    Tone tone = Tone::faint;
  };

  void note_decided(const lineage::Input& input, std::size_t relation) {
    auto& decided = decided_[input.column];
    if (!std::ranges::contains(decided, std::pair(relation, input.role))) decided.emplace_back(relation, input.role);
  }

  std::string name_of(const lineage::Relation& relation) const {
    return relation.object ? names_(*relation.object) : names_(relation.name);
  }

  std::string name_of(std::size_t column) const {
    return fmt("{}.{}", name_of(graph_.relations[graph_.columns[column].relation]),
               quote_identifier(graph_.columns[column].name));
  }

  static std::string type_of(const lineage::Column& column) {
    return column.type.empty() ? "" : fmt("  {}{}", column.type, column.nullable == false ? " NOT NULL" : "");
  }

  std::string label(std::size_t column, bool with_relation) const {
    const lineage::Column& shown = graph_.columns[column];
    return printable(with_relation ? name_of(column) : quote_identifier(shown.name)) +
           (shown.type.empty() ? "" : style_.paint(Tone::faint, type_of(shown)));
  }

  static std::string kind_of(const lineage::Relation& relation) {
    return std::string(relation.object ? catalog::to_string(relation.object->kind) : "outside table");
  }

  std::string listed(std::span<const catalog::Object* const> objects) const {
    std::vector<std::string> names;
    names.reserve(objects.size());
    for (const catalog::Object* object : objects)
      names.push_back(fmt("{} {}", catalog::to_string(object->kind), names_(*object)));
    return brief_list(names, style_);
  }

  Branch gap(const Label& cut) const {
    return {.remark = fmt("cut: {}{}", names_.within(cut.text), cut.span ? fmt(" ({})", describe(cut.span)) : ""),
            .tone = Tone::warning};
  }

  std::vector<Branch> inputs_of(std::size_t index) const {
    const lineage::Column& column = graph_.columns[index];
    std::vector<Branch> branches;
    for (const lineage::Input& input : column.feed.inputs) {
      if (input.role == Role::value) branches.push_back({input.column});
    }
    for (const Label& cut : column.feed.gaps) branches.push_back(gap(cut));
    return branches;
  }

  // The columns that this one feeds, the relations whose rows it decides, and then any other object that reads it.
  std::vector<Branch> outputs_of(std::size_t index) const {
    std::vector<Branch> branches;
    std::vector<const catalog::Object*> others = graph_.columns[index].readers;
    for (const std::size_t output : outputs_[index]) {
      branches.push_back({output});
      std::erase(others, graph_.relations[graph_.columns[output].relation].object);
    }
    std::map<Role, std::vector<std::string>> decided;
    for (const auto& [relation, role] : decided_[index]) {
      decided[role].push_back(name_of(graph_.relations[relation]));
      std::erase(others, graph_.relations[relation].object);
    }
    for (const auto& [role, names] : decided)
      branches.push_back({.remark = fmt("decides the rows of {} ({})", brief_list(names, style_), to_string(role))});
    if (!others.empty()) branches.push_back({.remark = "read by " + listed(others)});
    return branches;
  }

  std::vector<Branch> branches_of(std::size_t column, Way way) const {
    return way == Way::up ? inputs_of(column) : outputs_of(column);
  }

  void draw(std::span<const Branch> branches, Way way, const std::string& margin, std::size_t depth) {
    for (const Branch& branch : branches) {
      const bool last = &branch == &branches.back();
      text_ += style_.paint(Tone::faint, margin + (last ? "└── " : "├── "));
      if (!branch.column) {
        text_ += style_.paint(branch.tone, printable(branch.remark)) + '\n';
        continue;
      }
      const std::vector<Branch> below = branches_of(*branch.column, way);
      const bool is_drawn = drawn_.contains(*branch.column);
      const bool expands = !is_drawn && depth < deepest;
      text_ += label(*branch.column, true);
      if (!below.empty() && !expands) text_ += style_.paint(Tone::faint, is_drawn ? "  (see above)" : "  (see below)");
      text_ += '\n';
      if (expands) {
        drawn_.insert(*branch.column);
        draw(below, way, margin + (last ? "    " : "│   "), depth + 1);
      } else if (!is_drawn && !below.empty()) {
        continued_.push_back(*branch.column);
      }
    }
  }

  // Draws each column's tree, upstream or downstream. A column with an empty tree is left out, unless it is an input.
  void add_trees(std::string_view title, std::span<const std::size_t> columns, Way way) {
    text_ += style_.paint(Tone::strong, title) + '\n';
    const std::size_t before = text_.size();
    drawn_.clear();
    for (continued_.assign_range(columns); !continued_.empty(); continued_.pop_front()) {
      const std::size_t column = continued_.front();
      const std::vector<Branch> branches = branches_of(column, way);
      const bool is_focus = answer_.is_focus(column);
      if ((!drawn_.insert(column).second && !is_focus) ||
          (branches.empty() && (way == Way::down || answer_.focus_column)))
        continue;
      text_ += label(column, !is_focus) + '\n';
      draw(branches, way, "", 1);
    }
    text_ += text_.size() > before ? "\n"
             : way == Way::up      ? "  Its value comes from no other column.\n\n"
                                   : "  Nothing that dtplan can see in the project reads it.\n\n";
  }

  // "filter: A.X, B.Y", for each role.
  std::vector<std::string> deciders(const lineage::Relation& relation, std::span<const std::size_t> columns) const {
    std::set<lineage::Input> inputs(relation.rows.inputs.begin(), relation.rows.inputs.end());
    for (const std::size_t column : columns) inputs.insert_range(graph_.columns[column].feed.inputs);
    std::map<Role, std::vector<std::string>> by_role;
    for (const lineage::Input& input : inputs) {
      if (input.role != Role::value) by_role[input.role].push_back(name_of(input.column));
    }
    std::vector<std::string> lines;
    lines.reserve(by_role.size());
    for (const auto& [role, names] : by_role)
      lines.push_back(fmt("{}: {}", to_string(role), brief_list(names, style_)));
    for (const Label& cut : relation.rows.gaps) lines.push_back(gap(cut).remark);
    if (!relation.writers.empty()) lines.push_back("written by " + listed(relation.writers));
    return lines;
  }

  // Lists the columns that filter, join or group the tables and views that the values came through.
  void add_deciders() {
    std::string text;
    for (const std::size_t index : answer_.relations | std::views::reverse) {
      std::vector<std::size_t> columns = answer_.columns_of(index);
      std::erase_if(columns, [&](std::size_t column) { return !drawn_.contains(column); });
      if (columns.empty()) continue;
      const lineage::Relation& relation = graph_.relations[index];
      std::vector<std::string> lines = deciders(relation, columns);
      if (!relation.complete)
        lines.emplace_back(relation.object ? "it may have more columns than are known"
                                           : "the project does not define it");
      if (!lines.empty()) text += printable(fmt("{}  {}", name_of(relation), kind_of(relation))) + '\n';
      for (const std::string& line : lines) text += fmt("  {}\n", wrapped(printable(line), 4));
    }
    if (!text.empty())
      text_ += fmt("{}\n{}\n", style_.paint(Tone::strong, "What decides which rows get through"), text);
  }

  std::string place_of(const lineage::Relation& relation) const {
    return printable(kind_of(relation) + (relation.object ? ", " + describe(relation.object->span) : ""));
  }

  void add_column(std::size_t index) {
    const lineage::Column& column = graph_.columns[index];
    const lineage::Relation& relation = graph_.relations[column.relation];
    text_ +=
        fmt("{}{}\n{}\n\n",
            style_.paint(Tone::strong, printable(fmt("{}.{}", relation.name.text(), quote_identifier(column.name)))),
            type_of(column), printable(kind_of(relation) + (column.span ? ", " + describe(column.span) : "")));
    add_trees("What feeds it", {&index, 1}, Way::up);
    add_deciders();
    add_trees("What it feeds", {&index, 1}, Way::down);
  }

  void add_focus(std::size_t index) {
    const lineage::Relation& relation = graph_.relations[index];
    text_ += fmt("{}\n{}\n\n", style_.paint(Tone::strong, printable(relation.name.text())), place_of(relation));
    add_trees("What feeds it", relation.columns, Way::up);
    add_deciders();
    add_trees("What it feeds", relation.columns, Way::down);
    if (!relation.readers.empty()) text_ += wrapped(printable("Read by " + listed(relation.readers)), 0) + "\n\n";
  }

  // Each column on one line, with its inputs one step up.
  void add_relation(std::size_t index) {
    const lineage::Relation& relation = graph_.relations[index];
    text_ += fmt("{}  {}\n", style_.paint(Tone::strong, printable(name_of(relation))), place_of(relation));
    std::vector<std::string> lines;
    for (const std::size_t column : relation.columns) {
      std::vector<std::string> inputs;
      std::string cuts;
      for (const Branch& branch : inputs_of(column)) {
        branch.column ? inputs.push_back(name_of(*branch.column))
                      : void(cuts += "  " + style_.paint(branch.tone, printable(branch.remark)));
      }
      lines.push_back(label(column, false) + (inputs.empty() ? "" : "  <- " + printable(brief_list(inputs, style_))) +
                      cuts);
    }
    if (!relation.complete) lines.push_back(style_.paint(Tone::warning, "it may have more columns than are known"));
    for (const std::string& line : deciders(relation, relation.columns))
      lines.push_back(style_.paint(Tone::faint, printable(line)));
    for (const std::string& line : lines)
      text_ += style_.paint(Tone::faint, &line == &lines.back() ? "└── " : "├── ") + line + '\n';
    text_ += '\n';
  }

  const lineage::Answer& answer_;
  const lineage::Graph& graph_;
  const Style& style_;
  ShortNames names_;
  std::vector<std::vector<std::size_t>> outputs_;                   // by column: those whose values it makes
  std::vector<std::vector<std::pair<std::size_t, Role>>> decided_;  // by column: the relations whose rows it decides
  FlatSet<std::size_t> drawn_;
  std::deque<std::size_t> continued_;
  std::string text_;
};

}  // namespace

std::string lineage_text(const lineage::Answer& answer, const Style& style) {
  return LineageText(answer, style).text();
}

}  // namespace dtplan::render
