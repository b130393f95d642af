#pragma once

#include <span>

#include "analysis/analysis.h"
#include "server/lsp/client.h"
#include "server/lsp/places.h"

namespace dtplan::server::lsp {

// A request, with the project that is to answer it.
struct Question {
  const Json& params;
  const Client& client;
  Places& places;
  const analysis::Analysis& analysis;

  // `file` and `typed` are null for a request about the whole workspace.
  // The text that was analysed, or null. A span may point into another copy of it, so compare files by path.
  const SourceFile* file = nullptr;
  const SourceFile* typed = nullptr;  // as it is in the editor now

  Span position() const { return places.span_at(*file, params.at("position"), params.at("position")); }
  bool is_in_file(const Span& span) const { return span && span.file->path() == file->path(); }
};

struct Feature {
  enum class Needs {
    current,  // the project as it is in the editor now
    mended,   // other half-typed files are replaced by their last readable text, so their columns stay known
    recent,   // the same for this file too; in a large project the analysis may be older, and `file` may be null
  };

  std::string_view method;
  Needs needs = Needs::current;
  // May throw Error. A workspace request calls it once for each folder, and joins the lists that it returns.
  Json (*answer)(const Question&) = nullptr;
  std::string_view capability;  // its key in the server's capabilities, if it has one
  Json options = true;          // the value under that key
};

std::span<const Feature> features();

Json code_actions(const Question& question);
Json code_lenses(const Question& question);
Json completions(const Question& question);
Json document_symbols(const Question& question);
Json workspace_symbols(const Question& question);
Json definitions(const Question& question);
Json highlights(const Question& question);
Json hover(const Question& question);
Json prepare_rename(const Question& question);
Json references(const Question& question);
Json rename_symbol(const Question& question);

}  // namespace dtplan::server::lsp
