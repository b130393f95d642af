#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <sstream>

#include "base/limits.h"
#include "base/placeholder.h"
#include "base/text.h"
#include "jinja/error.h"
#include "project/documents/document.h"

namespace dtplan::project {
namespace {

constexpr std::size_t alias_limit = 1'000'000 / jinja::limit_shrink;  // nodes copied through anchors and aliases

// YAML would read `{{x}}` as a map, so these replace `{{` and `}}` while parsing. Each is two bytes, so offsets stay.
constexpr std::string_view opening_mask = "\u00AB";
constexpr std::string_view closing_mask = "\u00BB";

std::string for_parser(std::string_view source, bool from_template) {
  std::string text(source);
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\r' && text[i + 1] != '\n') text[i] = '\n';
    if (const auto length = from_template && text[i] == '{' ? placeholder_length(source.substr(i)) : 0) {
      text.replace(i, 2, opening_mask).replace(i + length - 2, 2, closing_mask);
    }
  }
  return text;
}

std::string with_braces(std::string text) {
  for (const auto& [from, to] : {std::pair{opening_mask, "{{"}, {closing_mask, "}}"}}) {
    for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at)) text.replace(at, 2, to);
  }
  return text;
}

class YamlBuilder final : public YAML::EventHandler {
 public:
  YamlBuilder(const MappedText& source, bool from_template) : source_(source), from_template_(from_template) {}

  Node root;

  Span place(const YAML::Mark& mark, std::size_t length = 1) const {
    const auto at = static_cast<std::size_t>(std::max(mark.pos, 0));
    return source_.span(at, at + length);
  }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({.span = place(mark, 0)}, anchor); }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    count_copies(anchors_[anchor], place(mark), open_.size());
    add(anchors_[anchor], YAML::NullAnchor);
  }
  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Node node{.kind = tag == "?" ? Node::Kind::plain : Node::Kind::string,
              .text = from_template_ ? with_braces(text) : text,
              .tag = tag.size() > 1 ? tag : ""};
    node.span = scalar_span(static_cast<std::size_t>(mark.pos), node.text);
    add(std::move(node), anchor);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Node::Kind::list, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Node::Kind::map, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;
    std::vector<Node> merged;  // entries from `<<`; the map's own keys override them
  };

  Span scalar_span(std::size_t at, std::string_view text) const {
    const std::string_view all = source_.text();
    const auto skip_to = [&](std::size_t next) { at = std::min(next, all.size()); };
    skip_to(at);
    while (all.substr(at).starts_with('&') || all.substr(at).starts_with('!')) {
      skip_to(all.find_first_not_of(" \t\r\n", all.find_first_of(" \t\r\n", at)));
    }
    const char first = at < all.size() ? all[at] : ' ';
    if (first == '|' || first == '>') skip_to(all.find_first_not_of(" \t\r\n", all.find_first_of("\r\n", at)));
    if (first == '\'' || first == '"') ++at;
    if (all.substr(at).starts_with(text)) return source_.span(at, at + text.size());
    const Span rest = source_.span(at, all.size());
    const std::string_view solid = trim(text);
    return cover({rest.file, rest.begin, rest.begin}, align(solid, rest).span(0, solid.size()));
  }

  void check_depth(std::size_t depth, Span where) const {
    if (depth >= limits::nesting) {
      throw BrokenDocument(fmt("it nests deeper than the limit of {} levels", limits::nesting), where);
    }
  }

  void count_copies(const Node& node, Span where, std::size_t depth) {
    check_depth(depth, where);
    copies_ += 1 + (node.text.size() + node.key.size() + node.tag.size()) / 256;
    if (copies_ > alias_limit) {
      throw BrokenDocument(fmt("its aliases expand past the limit of {} values", alias_limit), where);
    }
    for (const Node& child : node.children) count_copies(child, where, depth + 1);
  }

  void open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    check_depth(open_.size() + 1, place(mark));
    open_.push_back({.node = {.kind = kind, .span = place(mark)}, .anchor = anchor});
  }

  void close() {
    Open done = std::move(open_.back());
    open_.pop_back();
    std::set<std::string> keys;
    if (!done.merged.empty()) keys.insert_range(done.node.children | std::views::transform(&Node::key));
    for (Node& entry : done.merged) {
      if (keys.insert(entry.key).second) done.node.children.push_back(std::move(entry));
    }
    add(std::move(done.node), done.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count_copies(node, node.span, 0);
      anchors_[anchor] = node;
    }
    if (open_.empty()) {
      root = std::move(node);
    } else if (Open& parent = open_.back(); parent.node.kind == Node::Kind::list) {
      parent.node.children.push_back(std::move(node));
    } else if (!parent.key) {
      parent.key = std::move(node);
    } else {
      add_entry(parent, std::move(node));
    }
  }

  static void add_entry(Open& map, Node value) {
    value.key = std::move(map.key->text);
    value.key_span = map.key->span;
    map.key.reset();
    if (value.key != "<<") {
      map.node.children.push_back(std::move(value));
    } else if (value.kind == Node::Kind::map) {
      map.merged.append_range(value.children);
    } else {
      for (const Node& other : value.children) map.merged.append_range(other.children);
    }
  }

  const MappedText& source_;
  bool from_template_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t copies_ = 0;
};

}  // namespace

Node parse_yaml(const MappedText& source, bool from_template) {
  YamlBuilder builder(source, from_template);
  std::istringstream stream(for_parser(source.text(), from_template));
  try {
    YAML::Parser(stream).HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    const bool too_deep = error.msg == YAML::ErrorMsg::BAD_FILE;  // yaml-cpp's message for its depth limit
    throw BrokenDocument(too_deep ? fmt("it nests deeper than the limit of {} levels", limits::nesting) : error.msg,
                         builder.place(error.mark));
  }
  return std::move(builder.root);
}

}  // namespace dtplan::project
