#include <algorithm>
#include <filesystem>

#include "analysis/analyzer.h"
#include "base/name_matcher.h"
#include "base/text.h"
#include "change/rename/subject.h"
#include "project/files/paths.h"
#include "project/files/trees.h"

namespace dtplan::change::renaming {
namespace {

// Like `analysis::trial`, but it can also move a file and change the settings, which an overlay cannot.
analysis::Analysis analyse_renamed(const Subject& subject, const Renaming& renaming) {
  analysis::Request request = subject.analysis.compilation->request;
  project::Request& input = request.input;
  const std::string folder = std::filesystem::current_path();
  std::map<const SourceFile*, std::vector<rewrite::Edit>> by_file;
  for (const rewrite::Edit& edit : renaming.edits) by_file[edit.span.file].push_back(edit);
  for (const auto& [file, edits] : by_file)
    input.unsaved[project::resolve(folder, file->path())] = rewrite::spliced(whole_file(*file), edits);
  for (const auto& [from, to] : renaming.moved) {
    const project::Tree tree = input.tree ? input.tree : project::disk();
    const auto edited = input.unsaved.extract(from);
    input.unsaved[to] = edited ? edited.mapped() : tree->read(from, SIZE_MAX / 2).value_or("");
    input.tree = project::with_listing(tree, [tree, from](const std::string& listed) {
      auto entries = tree->list(listed);
      std::erase_if(entries, [&](const auto& entry) { return project::child_of(listed, entry.name) == from; });
      return entries;
    });
  }
  auto settings = std::make_shared<settings::Settings>(subject.analysis.settings);
  const auto follow = [&](auto& entries) {
    const Name& old_name = subject.symbol().object->name;
    Name new_name = old_name;
    new_name.object = upper(subject.new_name);
    for (auto& entry : entries) {
      Name& typed = entry.name.value;
      if (has_wildcard(typed) && fits_pattern(old_name, typed) != fits_pattern(new_name, typed))
        subject.refuse({}, fmt("the settings for `{}` match only one of the two names", pattern_text(typed)));
      if (old_name.ends_with(typed)) typed.object = new_name.object;
    }
  };
  if (subject.symbol().kind == Symbol::Kind::object) {
    follow(settings->tables);
    follow(settings->sources);
  }
  request.settings = std::move(settings);
  request.allow_unmatched = true;
  input.prefer_sources = true;
  return analysis::analyze(request, &subject.analysis);
}

// An analysis as lines of text that can be compared before and after the rename. The renamed object always appears
// under its new name. Each line has a span for the error message.
class Digest {
 public:
  Digest(const Subject& subject, const analysis::Analysis& analysis) : subject_(subject) {
    for (const model::Table& table : analysis.pipeline.tables)
      verdicts.emplace(
          fmt("{} {} {}", shown(table.name), to_string(table.outcome.verdict), to_string(table.outcome.confidence)),
          table.span);
    for (const Finding& finding : analysis.findings) findings.emplace(finding.rule, finding.span);
    Names names(*analysis.compilation);
    names.read_queries(subject.symbol().name);
    names.read_queries(subject.new_name);
    for (const Unit& unit : names.units()) {
      std::string line = unit.object ? shown(unit.object->name) : "";
      if (unit.object && unit.object->source && unit.object->source->object)
        line += shown(unit.object->source->object->name);
      for (const auto& target : unit.step ? unit.step->targets : std::span<const pipelines::Access>())
        line += shown(target.object->name);
      if (const auto bound = names.bind(unit)) add_bindings(bound->tree, line);
      bindings.emplace(std::move(line), unit.span);
    }
  }

  using Lines = std::multimap<std::string, Span>;
  Lines verdicts;
  Lines findings;
  Lines bindings;

 private:
  std::string shown(Name name) const {
    const catalog::Object* renamed = subject_.is_column() ? nullptr : subject_.symbol().object;
    if (renamed && name == renamed->name) name.object = upper(subject_.new_name);
    return name.text();
  }

  // Scans and columns are numbered in the order of binding, so equal numbers mean that names bind to the same things.
  void add_bindings(const resolve::Tree& tree, std::string& line) const {
    for (const resolve::Scan& scan : tree.scans) {
      line += fmt(" s{},{},{}", scan.node.index(), scan.columns.size(), scan.open);
      if (const auto* table = scan.as<resolve::TableScan>()) line += shown(table->name) + (table->object ? "" : "?");
      if (const auto* alias = scan.as<resolve::AliasScan>()) line += fmt("@{}", std::to_underlying(alias->input));
    }
    for (const resolve::Expression& expression : tree.expressions) {
      line += fmt(" e{}", expression.node.index());
      if (const auto* name = expression.as<resolve::ColumnRef>()) line += fmt("#{}", std::to_underlying(name->column));
    }
  }

  const Subject& subject_;
};

// The first line that occurs more often in `more` than in `fewer`, with its span.
std::optional<std::pair<std::string, Span>> surplus(const Digest::Lines& more, const Digest::Lines& fewer) {
  for (auto line = more.begin(); line != more.end(); line = more.upper_bound(line->first)) {
    if (more.count(line->first) > fewer.count(line->first)) return *line;
  }
  return std::nullopt;
}

}  // namespace

void prove(Subject& subject, const Renaming& renaming) {
  const analysis::Analysis renamed = analyse_renamed(subject, renaming);
  const Digest before(subject, subject.analysis);
  const Digest after(subject, renamed);
  if (const auto line =
          surplus(before.bindings, after.bindings).or_else([&] { return surplus(after.bindings, before.bindings); }))
    subject.refuse(line->second, "a name in this statement would mean something else");
  if (const auto line = surplus(before.verdicts, after.verdicts))
    subject.refuse(line->second, "this table's verdict would change");
  if (const auto line = surplus(after.findings, before.findings))
    subject.refuse({}, fmt("`check` would have a new finding, {}", line->first));
}

}  // namespace dtplan::change::renaming
