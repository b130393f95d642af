#include "project/documents/document.h"

#include <algorithm>
#include <charconv>

#include "base/decimal.h"
#include "base/text.h"
#include "project/workspace.h"

namespace dtplan::project {
namespace {

const Node absent_node;

// YAML 1.1, as the Python tools read it.
jinja::Value plain_value(const std::string& text) {
  const std::string word = text.size() <= 5 ? lower(text) : "";
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  const char* end = text.data() + text.size();
  std::int64_t whole = 0;
  double real = 0;
  std::from_chars(text.data(), end, whole);
  if (std::to_string(whole) == text) return whole;
  if (text.contains('.') && read_double(text, real).ptr == end) return real;
  return text;
}

// How many bytes of `raw` spell the escaped character at the start of `decoded`.
std::size_t escape_length(std::string_view raw, std::size_t character_bytes) {
  if (raw.starts_with("\\u")) return character_bytes == 4 ? 12 : 6;
  return raw.starts_with("\\U") ? 10 : raw.starts_with("\\x") ? 4 : 2;
}

}  // namespace

const Node& Node::operator[](std::string_view name) const {
  const auto found = std::ranges::find(children, name, &Node::key);
  return found == children.end() || kind != Kind::map ? absent_node : *found;
}

const Node& Node::first() const {
  return kind != Kind::list ? *this : children.empty() ? absent_node : children.front();
}

bool Node::is_true() const { return plain_value(text).is_boolean() && plain_value(text).truth(); }

std::vector<std::string> Node::texts() const {
  if (kind == Kind::plain || kind == Kind::string) return {text};
  std::vector<std::string> result;
  result.reserve(children.size());
  for (const Node& child : children) result.push_back(child.text);
  return result;
}

jinja::Value Node::value() const {
  if (kind == Kind::null) return {};
  if (kind == Kind::plain) return plain_value(text);
  if (kind == Kind::string) return text;
  jinja::Values items;
  jinja::Dict dict;
  for (const Node& child : children) {
    if (kind == Kind::list) items.push_back(child.value());
    if (kind == Kind::map) dict.set(child.key, child.value());
  }
  return kind == Kind::list ? jinja::Value(std::move(items)) : jinja::Value(std::move(dict));
}

MappedText Node::mapped() const { return align(text, span); }

MappedText align(std::string_view decoded, Span raw) {
  MappedText result;
  const auto take = [&](std::size_t length) {
    const auto begin = raw.begin;
    raw.begin = static_cast<std::uint32_t>(std::min<std::size_t>(raw.end, begin + length));
    return Span{raw.file, begin, raw.begin};
  };
  while (!decoded.empty() && raw.begin < raw.end) {
    const std::string_view rest = raw.text();
    std::size_t same = 0;
    while (same < std::min(rest.size(), decoded.size()) && rest[same] == decoded[same] && rest[same] != '\\') ++same;
    if (same > 0) {
      result.append_verbatim(take(same));
    } else if (rest.starts_with('\\') && decoded.starts_with('\\')) {
      same = 1;
      result.append_generated("\\", take(rest.starts_with("\\\\") && !decoded.starts_with(rest.substr(0, 4)) ? 2 : 1));
    } else if (rest.starts_with('\\')) {
      for (same = 1; same < decoded.size() && !starts_character(decoded[same]);) ++same;
      result.append_generated(decoded.substr(0, same), take(escape_length(rest, same)));
    } else if (is_space(decoded.front())) {
      same = 1;
      result.append_generated(decoded.substr(0, 1), take(rest.front() == '\r' || rest.front() == '\n' ? 1 : 0));
    } else if (is_space(rest.front()) || rest.front() == '\'') {
      take(1);
    } else {
      break;
    }
    decoded.remove_prefix(same);
  }
  result.append_generated(decoded, take(std::min(decoded.size(), raw.text().find_first_of("\r\n"))));
  return result;
}

void report_broken(Workspace& workspace, std::string_view format, const BrokenDocument& error, Secrets secrets,
                   Confidence confidence) {
  Span place = error.span;
  if (secrets == Secrets::possible && place) place.file = workspace.veiled(*place.file);
  workspace.count_failure();
  workspace.report({.rule = "unreadable-file",
                    .severity = confidence == Confidence::certain ? Severity::error : Severity::warning,
                    .confidence = confidence,
                    .message = fmt("this is not valid {}: {}", format, error.what()),
                    .span = place});
}

std::optional<Node> load_yaml(Workspace& workspace, const std::string& path, Secrets secrets) {
  try {
    if (const SourceFile* file = workspace.load(path)) return parse_yaml(MappedText(*file));
  } catch (const BrokenDocument& error) {
    report_broken(workspace, "YAML", error, secrets);
  }
  return std::nullopt;
}

std::optional<Node> load_json(Workspace& workspace, const std::string& path, const KeyFilter& wanted) {
  try {
    if (const SourceFile* file = workspace.load_definitions(path)) return parse_json(*file, wanted);
  } catch (const BrokenDocument& error) {
    report_broken(workspace, "JSON", error, Secrets::possible);
  }
  return std::nullopt;
}

}  // namespace dtplan::project
