#pragma once

#include "change/fix/draft.h"
#include "change/fix/rewrite.h"

namespace dtplan::change {

// Whether the project's models were read from dbt's manifest instead of from their own files.
bool follows_manifest(const analysis::ProjectSummary& project);

// Decides which definitions are written by the user, and so can be edited by a fix.
class Access {
 public:
  Access(const Side& side, const Draft& draft);

  // The template code that could make the rewrite wrong with other variable values. Empty if there is none.
  Span template_doubt(const Object& object, Rewrite::Scope scope) const;

  // Whether the text in the file is close enough to the rendered SQL that edits can be made in the file itself.
  bool is_legible(const Object& object, Rewrite::Scope scope) const;
  Fix::Delivery delivery(const Object& object, Rewrite::Scope scope) const;

  Span region(const Object& object) const;  // its statement, or a dbt model's file
  Code code(const Object& object) const;
  bool is_model_file(const Object& object) const;

 private:
  const Side& side_;
  const Draft& draft_;
  // How many objects each statement defines, by path and offset. One in a template loop defines several.
  std::map<std::pair<std::string_view, std::uint32_t>, int> uses_;
};

}  // namespace dtplan::change
