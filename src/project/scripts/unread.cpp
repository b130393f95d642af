#include "base/encoding.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/sql_text.h"
#include "project/styles.h"

namespace dtplan::project {
namespace {

constexpr std::size_t searched_bytes = std::size_t{4} << 20U;

// Programs, templates and configuration. Prose is left out: it quotes definitions, and deploys none.
constexpr std::string_view searched_extensions =
    " sql ddl snowsql snowflake hql txt j2 jinja jinja2 tpl tmpl tftpl template sqlx py js mjs ts java scala kt go cs "
    "rb "
    "sh bash ps1 yml yaml xml json hcl tf ";

// Definitions made through Snowpark or Pulumi, with no SQL.
std::optional<std::size_t> find_api_call(std::string_view text) {
  for (const std::string_view call :
       {"create_or_replace_dynamic_table(", "createOrReplaceDynamicTable(", "DynamicTable("}) {
    if (const auto at = text.find(call); at != std::string_view::npos) return at;
  }
  return std::nullopt;
}

void search(Workspace& workspace, const File& file) {
  std::string text = decode_text(workspace.tree().head(file.path, searched_bytes));
  auto at = find_definition(text, Objects::scheduled);
  if (!at) at = find_api_call(text);
  if (!at) return;
  // Only the words that gave it away are shown, since a program's line may hold a password.
  const auto begin = static_cast<std::uint32_t>(*at);
  Span place{.begin = begin, .end = begin + static_cast<std::uint32_t>(word_at(text, *at).size())};
  Span words = place;
  while (words.end < text.size() && (is_word_part(text[words.end]) || text[words.end] == ' ')) ++words.end;
  place.file = workspace.veiled(SourceFile(workspace.shown(file.path), std::move(text)), {words});
  workspace.report_unread(file.path,
                          file.generated ? "it holds a definition, but its folder looks generated"
                                         : "it seems to hold a definition, but is not a kind of file that dtplan reads",
                          place);
}

}  // namespace

void name_unread_files(Workspace& workspace) {
  std::vector<const File*> unread;
  for (const File& file : workspace.files()) {
    if (file.claimed) continue;
    const std::string extension = extension_of(file.path);
    if (extension.empty() || searched_extensions.contains(" " + extension + " ")) unread.push_back(&file);
  }
  parallel_for(unread.size(), workspace.request.jobs, [&](std::size_t i) {
    try {
      search(workspace, *unread[i]);
    } catch (const Error& error) {
      workspace.report_unread(unread[i]->path, error.what());
    }
  });
}

}  // namespace dtplan::project
