#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/mapped_text.h"

// Writing SQL, and the little that the readers need to tell about SQL without parsing it.
namespace dtplan::project {

std::string quote_string(std::string_view text);

// A name that its tool writes unquoted. Adds quotes only if SQL could not read it otherwise.
std::string bare_identifier(std::string_view name);

// Adds ` NAME = value`, all of it placed at `origin`.
void append_option(MappedText& sql, std::string_view name, std::string_view value, Span origin);

// Adds ` AS query;`, whether or not the query ends in a comment or a semicolon. `origin` places the AS.
void append_body(MappedText& sql, const MappedText& body, Span origin);

// The body that append_body put into `sql`, with its comments. `sql` must have only one statement with a body.
std::string_view appended_body(std::string_view sql);

// One column of a CREATE's column list. Each text is SQL, except `collation`, which is not yet quoted. Only `name` is
// required.
struct ColumnText {
  std::string name;
  std::string type;
  std::string collation;
  bool not_null = false;
  std::string traits;  // a default, policies and the like, each after a space
  Span origin;
};

// Adds ` (columns, constraints)`, or nothing if there are no columns.
void append_columns(MappedText& sql, const std::vector<ColumnText>& columns,
                    const std::vector<Label>& constraints = {});

// Adds ` AS $$code$$`, or the code as a plain string if it has dollar quotes of its own.
void append_quoted_body(MappedText& sql, const MappedText& code, Span origin);

MappedText part_of(const MappedText& text, std::size_t begin, std::size_t end);

std::string_view word_at(std::string_view text, std::size_t at);

// The first offset from `at` that is neither space nor a comment.
std::size_t skip_blanks(std::string_view sql, std::size_t at);

bool starts_with_statement(std::string_view text);

// find_definition gives the offset where `text` first seems to create one of these objects. `scheduled` means dynamic
// tables, streams and tasks. `any` adds the other main kinds, and also matches ALTER and DROP.
enum class Objects { dynamic_tables, scheduled, scheduled_or_views, any };
std::optional<std::size_t> find_definition(std::string_view text, Objects objects);

}  // namespace dtplan::project
