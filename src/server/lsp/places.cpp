#include "server/lsp/places.h"

#include <algorithm>
#include <filesystem>

#include "project/files/paths.h"
#include "server/lsp/uri.h"

namespace dtplan::server::lsp {
namespace {

// Whether `copy` is just `text` with its secrets blanked out. Offsets are then the same in both.
bool is_veiled_copy(std::string_view copy, std::string_view text) {
  const auto is_same_or_blank = [](char in_copy, char in_text) {
    const bool ends_line = in_text == '\n' || in_text == '\r';
    return in_copy == in_text || (!ends_line && (in_copy == ' ' || static_cast<unsigned char>(in_copy) >= 0x80U));
  };
  return std::ranges::equal(copy, text, is_same_or_blank);
}

}  // namespace

Places::Places(const Documents& documents) : documents_(documents), working_folder_(std::filesystem::current_path()) {}

std::string Places::path_of(const SourceFile& file) const { return project::resolve(working_folder_, file.path()); }

std::string Places::uri_of(const std::string& path) const {
  const auto open = documents_.find(path);
  return open == documents_.end() ? uri_of_path(path) : open->second.uri;
}

Json Places::version_of(const std::string& path) const {
  const auto open = documents_.find(path);
  return open == documents_.end() ? Json() : Json(open->second.version);
}

const Places::Shown& Places::shown(const SourceFile& file) {
  const auto [entry, is_new] = known_.try_emplace(&file);
  Shown& shown = entry->second;
  if (!is_new) return shown;
  const std::string path = path_of(file);
  const auto open = documents_.find(path);
  shown.uri = uri_of(path);
  shown.text = open == documents_.end() || file.text().empty() ? &file : open->second.text.get();
  const std::string_view text = shown.text->text();
  if (shown.text != &file && !is_veiled_copy(file.text(), text)) shown.change.emplace(file.text(), text);
  for (std::uint32_t i = 0; i < text.size(); ++i) {
    if (static_cast<unsigned char>(text[i]) >= 0xF0U) shown.wide.push_back(i);
  }
  return shown;
}

Json Places::range(const Span& span) {
  const Shown& in = shown(*span.file);
  const auto position = [&](std::uint32_t offset) {
    const Position at = in.text->position(offset);
    const auto line_start = static_cast<std::uint32_t>(in.text->line(at.line).data() - in.text->text().data());
    const auto wide = std::ranges::lower_bound(in.wide, offset) - std::ranges::lower_bound(in.wide, line_start);
    return Json{{"line", at.line - 1}, {"character", at.column - 1 + wide}};
  };
  const Span moved = in.change ? in.change->moved(span, *in.text) : span;
  return {{"start", position(moved.begin)}, {"end", position(moved.end)}};
}

Json Places::location(const Span& span) { return {{"uri", shown(*span.file).uri}, {"range", range(span)}}; }

Span Places::span_at(const SourceFile& file, const Json& start, const Json& end) {
  const Shown& in = shown(file);
  const auto [begin, last] = std::minmax({offset_at(*in.text, start), offset_at(*in.text, end)});
  const Span span{&file, begin, last};
  return in.change ? TextChange(in.text->text(), file.text()).moved(span, file) : span;
}

}  // namespace dtplan::server::lsp
