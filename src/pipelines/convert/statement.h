#pragma once

#include "pipelines/convert/meanings.h"
#include "pipelines/dataflow.h"
#include "rewrite/code.h"
#include "sql/script.h"

namespace dtplan::pipelines {

// The METADATA$ACTION and METADATA$ISUPDATE of a stream's row.
struct StreamRow {
  std::string_view action;
  bool is_update = false;
};

inline constexpr StreamRow inserted_row{"INSERT", false};

// One statement of a task's body. It is parsed and bound again on its own, so that its spans are offsets into the text
// that is edited here.
class TaskStatement {
 public:
  TaskStatement(std::string text, const Step& step, const resolve::Resolved& resolved);

  const ast::Dml* dml() const { return dml_; }  // null if it does not parse
  const Meanings& meanings() const { return *meanings_; }
  const std::vector<const ast::Select*>& selects() const { return selects_; }
  const std::vector<const ast::Call*>& calls() const { return calls_; }
  const std::vector<const ast::Expression*>& filters() const { return filters_; }  // the conjuncts of every WHERE
  bool has_variables() const { return has_variables_; }
  bool limits_or_combines() const { return limits_or_combines_; }  // LIMIT, or a set operator other than UNION ALL

  // Evaluates a condition on a stream's METADATA$ columns for one kind of row. Null if it uses anything else.
  std::optional<bool> holds(const ast::Expression& condition, StreamRow row) const;

  // Replaces each stream's name with its source's, and qualifies the names of tables outside `home`'s schema.
  void read_sources(const Name& home, const std::function<std::string(const Object&)>& name_of);

  // Takes the stream's METADATA$ columns out of filters and select lists, as if every row were newly inserted. False if
  // some use of them cannot be taken out.
  bool drop_metadata();

  std::string text(Span part) const;  // with the edits so far

 private:
  struct Table {
    const ast::TableReference* syntax = nullptr;
    const ast::ObjectName* name = nullptr;
    const Object* object = nullptr;
  };

  void bind(const Step& step, const resolve::Resolved& resolved);
  std::optional<std::string> value_of(const ast::Expression& expression, StreamRow row) const;
  bool drop_metadata(const ast::Select& select, bool names_are_followed);

  std::unique_ptr<SourceFile> file_;
  sql::Script script_;
  rewrite::Code code_;
  const ast::Dml* dml_ = nullptr;
  std::vector<const ast::Select*> selects_;
  std::vector<const ast::Call*> calls_;
  std::vector<const ast::Expression*> filters_;
  std::vector<Table> tables_;
  std::unique_ptr<Meanings> meanings_;
  bool has_variables_ = false;
  bool limits_or_combines_ = false;
  std::vector<rewrite::Edit> edits_;
};

}  // namespace dtplan::pipelines
