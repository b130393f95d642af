#include "project/files/trees.h"

#include "project/files/paths.h"

namespace dtplan::project {
namespace {

class RoutedTree final : public FileTree {
 public:
  // `added` are files to list in their folders, although the routed tree does not have them.
  explicit RoutedTree(std::function<Route(const std::string&)> route, std::vector<std::string> added = {})
      : route_(std::move(route)), added_(std::move(added)) {}

  Kind kind(const std::string& path) const override {
    const Route to = route_(path);
    return to.tree ? to.tree->kind(to.path) : Kind::missing;
  }

  std::vector<Entry> list(const std::string& folder) const override {
    const Route to = route_(folder);
    std::vector<Entry> entries = to.tree ? to.tree->list(to.path) : std::vector<Entry>();
    std::erase_if(entries, [&](const Entry& entry) { return !route_(child_of(folder, entry.name)).tree; });
    for (const std::string& path : added_) {
      if (parent_of(path) != folder) continue;
      entries.emplace_back().name = path.substr(path.rfind('/') + 1);
      entries.back().kind = Kind::file;
    }
    return entries;
  }

  std::optional<std::string> read(const std::string& path, std::size_t most) const override {
    const Route to = route_(path);
    return to.tree ? to.tree->read(to.path, most) : std::string();
  }

  std::string head(const std::string& path, std::size_t bytes) const override {
    const Route to = route_(path);
    return to.tree ? to.tree->head(to.path, bytes) : std::string();
  }

  std::string without_links(const std::string& path) const override {
    const Route to = route_(path);
    return to.tree ? to.tree->without_links(to.path) : path;
  }

  std::optional<std::int64_t> modified_seconds(const std::string& path) const override {
    const Route to = route_(path);
    return to.tree ? to.tree->modified_seconds(to.path) : std::nullopt;
  }

 private:
  std::function<Route(const std::string&)> route_;
  std::vector<std::string> added_;
};

class WrappedTree final : public FileTree {
 public:
  using Listing = std::function<std::vector<Entry>(const std::string&)>;
  using Notice = std::function<void(const std::string&, bool)>;

  WrappedTree(Tree tree, Listing listing, Notice notice)
      : tree_(std::move(tree)), listing_(std::move(listing)), notice_(std::move(notice)) {}

  Kind kind(const std::string& path) const override { return at(path, false).kind(path); }
  std::vector<Entry> list(const std::string& folder) const override {
    return listing_ ? listing_(folder) : at(folder, true).list(folder);
  }
  std::optional<std::string> read(const std::string& path, std::size_t most) const override {
    return at(path, true).read(path, most);
  }
  std::string head(const std::string& path, std::size_t bytes) const override {
    return at(path, true).head(path, bytes);
  }
  std::string without_links(const std::string& path) const override { return tree_->without_links(path); }
  std::optional<std::int64_t> modified_seconds(const std::string& path) const override {
    return at(path, true).modified_seconds(path);
  }

 private:
  const FileTree& at(const std::string& path, bool content) const {
    if (notice_) notice_(path, content);
    return *tree_;
  }

  Tree tree_;
  Listing listing_;
  Notice notice_;
};

// The given files; every other path is an empty folder.
class MemoryTree final : public FileTree {
 public:
  explicit MemoryTree(std::map<std::string, std::string> files) : files_(std::move(files)) {}

  Kind kind(const std::string& path) const override { return files_.contains(path) ? Kind::file : Kind::directory; }
  std::vector<Entry> list(const std::string& /*folder*/) const override { return {}; }

  std::optional<std::string> read(const std::string& path, std::size_t most) const override {
    const std::string& bytes = files_.at(path);
    return bytes.size() <= most ? std::optional(bytes) : std::nullopt;
  }

 private:
  std::map<std::string, std::string> files_;
};

}  // namespace

Tree routed(std::function<Route(const std::string&)> route) { return std::make_shared<RoutedTree>(std::move(route)); }

Tree with_files(Tree tree, std::map<std::string, std::string> files) {
  if (files.empty()) return tree;
  std::vector<std::string> added;
  for (const auto& [path, text] : files) {
    if (tree->kind(path) == FileTree::Kind::missing) added.push_back(path);
  }
  return std::make_shared<RoutedTree>(
      [tree = std::move(tree), memory = Tree(std::make_shared<MemoryTree>(std::move(files)))](const std::string& path) {
        return Route{memory->kind(path) == FileTree::Kind::file ? memory : tree, path};
      },
      std::move(added));
}

Tree with_listing(Tree tree, std::function<std::vector<FileTree::Entry>(const std::string&)> list) {
  return std::make_shared<WrappedTree>(std::move(tree), std::move(list), nullptr);
}

Tree observed(Tree tree, std::function<void(const std::string&, bool)> notice) {
  return std::make_shared<WrappedTree>(std::move(tree), nullptr, std::move(notice));
}

Tree empty_folders() { return std::make_shared<MemoryTree>(std::map<std::string, std::string>()); }

}  // namespace dtplan::project
