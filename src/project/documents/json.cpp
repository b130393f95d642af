#include <iterator>
#include <nlohmann/json.hpp>

#include "base/limits.h"
#include "base/text.h"
#include "project/documents/document.h"

namespace dtplan::project {
namespace {

// The library reports no positions, so its input iterator exposes how far it has read.
struct Cursor {
  using difference_type = std::ptrdiff_t;
  using value_type = char;
  using pointer = const char*;
  using reference = const char&;
  using iterator_category = std::input_iterator_tag;

  const char* at = nullptr;
  const char** furthest = nullptr;

  reference operator*() const { return *at; }
  Cursor& operator++() {
    *furthest = ++at;
    return *this;
  }
  bool operator==(const Cursor& other) const { return at == other.at; }
};

class JsonBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonBuilder(const SourceFile& file, const KeyFilter& wanted)
      : furthest(file.text().data()), file_(file), wanted_(wanted) {}

  Node root;
  const char* furthest;

  bool null() override { return add({}); }
  bool boolean(bool value) override { return plain(value ? "true" : "false", 0); }
  bool number_integer(std::int64_t value) override { return plain(std::to_string(value), 1); }
  bool number_unsigned(std::uint64_t value) override { return plain(std::to_string(value), 1); }
  bool number_float(double, const std::string& written) override { return plain(written, 1); }
  bool binary(binary_t&) override { return false; }
  bool string(std::string& text) override {
    return add(skipping_ ? Node() : Node{.kind = Node::Kind::string, .text = text, .span = last_string()});
  }
  bool start_object(std::size_t) override { return open(Node::Kind::map); }
  bool start_array(std::size_t) override { return open(Node::Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    if (skipping_) return true;
    skipping_ = wanted_ && !wanted_(open_.size(), name);
    if (!skipping_) open_.back().children.push_back({.key = name, .key_span = last_string()});
    return true;
  }

  // The library's message ends by quoting the input, which may hold a secret, so that part is cut off.
  bool parse_error(std::size_t, const std::string&, const nlohmann::json::exception& error) override {
    std::string_view cause = error.what();
    cause = cause.substr(0, cause.find("; last read"));
    if (const auto dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    throw BrokenDocument(std::string(cause), before(1));
  }

 private:
  std::uint32_t offset() const { return static_cast<std::uint32_t>(furthest - file_.text().data()); }

  Span before(std::size_t length, std::uint32_t read_ahead = 0) const {
    const std::uint32_t end = offset() - std::min(offset(), read_ahead);
    return {&file_, end - static_cast<std::uint32_t>(std::min<std::size_t>(end, length)), end};
  }

  Span last_string() const {
    const std::string_view text = file_.text();
    std::size_t quote = offset() - 1;
    do {
      quote = text.rfind('"', quote - 1);
    } while (quote > 0 && text[quote - 1] == '\\');
    return {&file_, static_cast<std::uint32_t>(quote + 1), offset() - 1};
  }

  bool plain(const std::string& text, std::uint32_t read_ahead) {
    return add({.kind = Node::Kind::plain, .text = text, .span = before(text.size(), read_ahead)});
  }

  bool open(Node::Kind kind) {
    if (skipping_) {
      ++skipped_depth_;
      return true;
    }
    if (open_.size() >= limits::nesting) {
      throw BrokenDocument(fmt("it nests deeper than the limit of {} levels", limits::nesting), before(1));
    }
    open_.push_back({.kind = kind, .span = before(1)});
    return true;
  }

  bool close() {
    if (skipping_) {
      --skipped_depth_;
      return add({});
    }
    Node done = std::move(open_.back());
    open_.pop_back();
    return add(std::move(done));
  }

  bool add(Node node) {
    if (skipping_) {
      skipping_ = skipped_depth_ > 0;
    } else if (open_.empty()) {
      root = std::move(node);
    } else if (open_.back().kind == Node::Kind::list) {
      open_.back().children.push_back(std::move(node));
    } else {
      Node& entry = open_.back().children.back();
      node.key = std::move(entry.key);
      node.key_span = entry.key_span;
      entry = std::move(node);
    }
    return true;
  }

  const SourceFile& file_;
  const KeyFilter& wanted_;
  std::vector<Node> open_;
  bool skipping_ = false;  // the value of a key that is not wanted
  std::size_t skipped_depth_ = 0;
};

}  // namespace

Node parse_json(const SourceFile& file, const KeyFilter& wanted) {
  JsonBuilder builder(file, wanted);
  const std::string_view text = file.text();
  nlohmann::json::sax_parse(Cursor{std::to_address(text.begin()), &builder.furthest},
                            Cursor{std::to_address(text.end())}, &builder);
  return std::move(builder.root);
}

}  // namespace dtplan::project
