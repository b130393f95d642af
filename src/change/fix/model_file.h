#pragma once

#include "change/fix/rewrite.h"

namespace dtplan::change {

// A dbt model's own file, for the rewrites that add a model beside it.
class ModelFile {
 public:
  explicit ModelFile(const Definition& definition);

  std::string name_with(std::string_view suffix) const;  // a name for a new model: this one's plus `suffix`
  std::string path_of(std::string_view name) const;
  Name relation_of(std::string_view name) const;
  std::string reference_to(std::string_view name) const;

  // Both build `{{ config(...) }}` from `arguments` plus the model's own arguments: only those in `keys`, or all but
  // those.
  std::string config_with_only(std::string_view arguments, std::span<const std::string_view> keys) const;
  std::string config_without(std::string_view arguments, std::span<const std::string_view> keys) const;

  std::vector<Edit> without_argument(std::string_view key) const;

 private:
  std::string config(std::string_view arguments, std::span<const std::string_view> keys, bool keeps_them) const;

  const Definition& definition_;
  const SourceFile& file_;
  std::vector<Span> arguments_;  // of the model's `config(...)` call
  char quote_ = '\'';
};

// The edit that adds a suffix to a table's name: `s.t` becomes `s.t_base`, and `ref('t')` becomes `ref('t_base')`. Null
// if the name is computed.
std::optional<Edit> renamed_with_suffix(Span name, std::string_view suffix);

}  // namespace dtplan::change
