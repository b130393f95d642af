#pragma once

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/finding.h"
#include "base/mapped_text.h"
#include "jinja/value.h"

namespace dtplan::project {

class Workspace;

// A YAML or JSON value with its source positions. No other code sees the parsing libraries.
struct Node {
  enum class Kind { null, plain, string, list, map };  // plain: unquoted, so perhaps a number or a boolean

  Kind kind = Kind::null;
  std::string text;
  Span span;  // of a scalar, without quotes; of a list's or a map's start
  std::vector<Node> children;
  std::string key;  // in its map
  Span key_span;
  std::string tag;  // such as "!include"

  explicit operator bool() const { return kind != Kind::null; }
  const Node& operator[](std::string_view name) const;  // a null node when there is none
  const Node& first() const;                            // a list's first item; any other node returns itself
  bool is_true() const;
  std::vector<std::string> texts() const;  // of a list, or of one scalar
  Span entry() const { return key_span ? cover(key_span, span) : span; }
  jinja::Value value() const;
  MappedText mapped() const;  // `text`, with each part mapped to where the file has it
};

struct BrokenDocument : std::runtime_error {
  BrokenDocument(const std::string& cause, Span place) : std::runtime_error(cause), span(place) {}
  Span span;
};

// Both throw BrokenDocument. In YAML that came from a template, a value may start with a placeholder.
Node parse_yaml(const MappedText& source, bool from_template = false);
using KeyFilter = std::function<bool(std::size_t depth, std::string_view key)>;  // depth 1 is the outermost map
Node parse_json(const SourceFile& file, const KeyFilter& wanted = {});

enum class Secrets { none, possible };
void report_broken(Workspace& workspace, std::string_view format, const BrokenDocument& error, Secrets secrets,
                   Confidence confidence = Confidence::certain);

// Null, after a finding, when the file is broken.
std::optional<Node> load_yaml(Workspace& workspace, const std::string& path, Secrets secrets = Secrets::none);
std::optional<Node> load_json(Workspace& workspace, const std::string& path, const KeyFilter& wanted);

// Maps `decoded` to the source text at `raw`, where it is written with escapes, indentation or folded lines.
MappedText align(std::string_view decoded, Span raw);

}  // namespace dtplan::project
