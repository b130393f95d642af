#include <algorithm>

#include "base/encoding.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/files/paths.h"
#include "project/scripts/unfollowed.h"
#include "project/sql_text.h"
#include "project/styles.h"

namespace dtplan::project {
namespace {

constexpr std::size_t searched_bytes = std::size_t{4} << 20U;
constexpr std::size_t longest_call = 8192;

// Programs, templates and configuration. Prose such as Markdown is left out: it may quote a CREATE, but never runs it.
constexpr std::string_view searched_extensions =
    " sql ddl snowsql snowflake hql txt j2 jinja jinja2 tpl tmpl tftpl template sqlx py js mjs ts java scala kt go cs "
    "rb sh bash ps1 yml yaml xml json hcl tf ipynb ";

// The arguments of the call whose bracket is at `open`, up to `longest_call` bytes.
std::string_view arguments_at(std::string_view text, std::size_t open) {
  text = text.substr(open, longest_call);
  int depth = 0;
  const auto closes = [&](char c) { return (depth += c == '(' ? 1 : c == ')' ? -1 : 0) == 0; };
  return {text.begin(), std::ranges::find_if(text, closes)};
}

// Snowflake's feature store backs a view that has a refresh frequency with a dynamic table.
std::optional<std::size_t> find_managed_feature_view(std::string_view text) {
  constexpr std::string_view call = "FeatureView(";
  for (auto at = text.find(call); at != text.npos; at = text.find(call, at + 1)) {
    std::string arguments(arguments_at(text, at + call.size() - 1));
    std::erase_if(arguments, is_space);
    if (arguments.contains("refresh_freq=") && !arguments.contains("refresh_freq=None")) return at;
  }
  return std::nullopt;
}

// Definitions made with no SQL: through Snowpark, Snowflake's Python API, Pulumi, Terraform or dbt's config.
std::optional<std::size_t> find_api_call(std::string_view text) {
  for (const std::string_view call :
       {"create_or_replace_dynamic_table(", "createOrReplaceDynamicTable(", "DynamicTable(", "create_or_replace_view(",
        "createOrReplaceView(", "snowflake.Task(", "snowflake.StreamOnTable(", "snowflake.core.task",
        "snowflake.core.stream import", "snowflake_dynamic_table\"", "snowflake_stream_on_table\"",
        "snowflake_stream_on_view\"", "snowflake_task\"", "snowflake_view\""}) {
    if (const auto at = text.find(call); at != text.npos) return at;
  }
  if (const auto at = text.find("config("); at != text.npos && arguments_at(text, at + 6).contains("dynamic_table"))
    return at;
  return find_managed_feature_view(text);
}

void search(Workspace& workspace, const File& file) {
  const SourceFile source(workspace.shown(file.path), decode_text(workspace.tree().head(file.path, searched_bytes)));
  const std::string_view text = source.text();
  workspace.note_unfollowed(relations_created_in(MappedText(source)));
  auto at = find_definition(text, Objects::scheduled_or_views);
  if (!at) at = find_api_call(text);
  if (!at) return;
  // Show only the matching words, since the rest of a program's line may hold a password.
  const auto begin = static_cast<std::uint32_t>(*at);
  Span place{.begin = begin, .end = begin + static_cast<std::uint32_t>(word_at(text, *at).size())};
  Span words = place;
  while (words.end < text.size() && (is_word_part(text[words.end]) || text[words.end] == ' ')) ++words.end;
  place.file = workspace.veiled(source, {words});
  workspace.report_unread(file.path,
                          file.hidden ? "it seems to hold a definition, but it or its folder is hidden"
                          : file.generated
                              ? "it holds a definition, but its folder looks generated"
                              : "it seems to hold a definition, but is not a kind of file that dtplan reads",
                          place);
}

bool is_searched(const File& file) {
  const std::string extension = extension_of(file.path);
  return !file.claimed && (extension.empty() || searched_extensions.contains(" " + extension + " "));
}

}  // namespace

void name_unread_files(Workspace& workspace) {
  std::vector<const File*> unread;
  for (const File& file : workspace.files()) {
    if (is_searched(file)) unread.push_back(&file);
  }
  for (const File& file : workspace.hidden_files()) {
    if (is_searched(file) && !workspace.has_loaded(file.path)) unread.push_back(&file);
  }
  parallel_for(unread.size(), workspace.request.jobs, [&](std::size_t i) {
    try {
      search(workspace, *unread[i]);
    } catch (const Error& error) {
      workspace.report_unread(unread[i]->path, error.what());
    }
  });
}

void set_aside(Workspace& workspace, File& file, std::string_view why) {
  file.claimed = true;
  const SourceFile* source = workspace.load(file.path);
  if (!source || !find_definition(source->text(), Objects::any)) return;
  workspace.report_unread(file.path, why, first_line(*source));
  workspace.note_unfollowed(relations_created_in(MappedText(*source)));
}

}  // namespace dtplan::project
