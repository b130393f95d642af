#include "analysis/body_errors.h"

#include <algorithm>
#include <map>
#include <set>

#include "compile/check.h"

namespace dtplan::analysis {
namespace {

using LooseTables = std::vector<const catalog::Object*>;

// A CREATE TABLE in a loose script can drift from the live table. If several other files disagree with it in several
// ways, it is more likely that the definition is stale than that they are all wrong.
class Disagreements {
 public:
  void add(const compile::CompileError& error, const LooseTables& tables) {
    for (const catalog::Object* table : tables) {
      by_table_[table].files.insert(error.span.file);
      by_table_[table].ways.insert(error.snowflake_says);
    }
  }

  bool outweigh(const catalog::Object* table) const {
    constexpr std::size_t several = 3;
    const Tally& tally = by_table_.at(table);
    return tally.files.size() >= several && tally.ways.size() >= several;
  }

 private:
  struct Tally {
    std::set<const SourceFile*> files;
    std::set<std::string> ways;
  };

  std::map<const catalog::Object*, Tally> by_table_;
};

LooseTables loose_tables_of_other_files(const resolve::Bound& bound, const catalog::Object& reader) {
  LooseTables tables;
  for (const auto& [scan, read] : bound.tree.all<resolve::TableScan>()) {
    const catalog::Object* table = read.object;
    if (table && table->kind == catalog::Kind::table && table->deployment() == project::Deployment::loose &&
        table->session.script != reader.session.script)
      tables.push_back(table);
  }
  return tables;
}

struct BodyErrors {
  const catalog::Object* object = nullptr;
  std::vector<compile::CompileError> errors;
  std::vector<LooseTables> rests_on;  // for each error, the tables whose definitions it may depend on
};

}  // namespace

std::vector<Finding> compile_errors_in_bodies(const Compilation& compilation) {
  std::vector<BodyErrors> bodies;
  Disagreements disagreements;
  for (const catalog::Object* object : compilation.catalog.objects()) {
    if (!object->is_live()) continue;
    // A procedure that runs with the caller's rights may find its tables in the caller's schema, so its errors are only
    // likely.
    const ast::Option* rights = object->kind == catalog::Kind::procedure ? object->option("EXECUTE AS") : nullptr;
    BodyErrors body{object};
    compilation.resolved.bind_program(*object, [&](const resolve::Bound& bound, const ast::Create* created) {
      for (compile::CompileError error : compile::check(bound, created)) {
        const bool is_certain = error.confidence == Confidence::certain;
        disagreements.add(error, body.rests_on.emplace_back(is_certain ? LooseTables()
                                                                       : loose_tables_of_other_files(bound, *object)));
        if (rights && rights->value != "OWNER") error.confidence = Confidence::likely;
        body.errors.push_back(std::move(error));
      }
    });
    if (!body.errors.empty()) bodies.push_back(std::move(body));
  }
  std::vector<Finding> findings;
  for (BodyErrors& body : bodies) {
    for (std::size_t i = 0; i < body.errors.size(); ++i) {
      body.errors[i].is_unsettled = std::ranges::any_of(
          body.rests_on[i], [&](const catalog::Object* table) { return disagreements.outweigh(table); });
    }
    findings.append_range(compile::findings_of(body.errors, *body.object));
  }
  return findings;
}

}  // namespace dtplan::analysis
