#include <algorithm>
#include <boost/hash2/sha1.hpp>
#include <boost/hash2/sha2.hpp>
#include <charconv>
#include <deque>
#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "base/text.h"
#include "change/git/revision.h"
#include "project/files/git.h"
#include "project/files/paths.h"

namespace dtplan::change {
namespace {

using project::FileTree;

constexpr int most_links_followed = 40;
constexpr std::size_t longest_link = 4096;

template <typename Hash>
std::string blob_id(std::string_view bytes) {
  const std::string header = fmt("blob {}", bytes.size());
  Hash hash;
  hash.update(header.c_str(), header.size() + 1);
  hash.update(bytes.data(), bytes.size());
  return to_string(hash.result());
}

// Most files are unchanged, and hashing the work tree's copy takes a fraction of the time of asking git for it.
std::optional<std::string> unchanged_copy(const FileTree& disk, const std::string& path, const std::string& id) {
  constexpr std::size_t largest_tried = std::size_t{1} << 20U;
  constexpr std::size_t sha1_digits = 40;
  try {
    auto bytes = disk.kind(path) == FileTree::Kind::file ? disk.read(path, largest_tried) : std::nullopt;
    const auto id_of = id.size() == sha1_digits ? blob_id<boost::hash2::sha1_160> : blob_id<boost::hash2::sha2_256>;
    if (bytes && id_of(*bytes) == id) return bytes;
    return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
}

// One `git cat-file` serves all the files of a repository.
class Blobs {
 public:
  explicit Blobs(const std::string& folder) : process_(project::git_command(folder, {"cat-file", "--batch"})) {}

  // Returns the blob's size, and up to `most` of its bytes.
  std::pair<std::size_t, std::string> read(const std::string& id, const std::string& path, std::size_t most) {
    const std::scoped_lock lock(mutex_);
    process_.send(id + '\n');
    std::istream& output = process_.output();
    std::string header;
    std::getline(output, header);
    const auto fields = split(header, ' ');
    std::size_t size = 0;
    if (fields.size() != 3 ||
        std::from_chars(std::to_address(fields[2].begin()), std::to_address(fields[2].end()), size).ec != std::errc{}) {
      throw Error(
          fmt("git does not have the old {}; if this is a partial clone, fetch its files with "
              "`git fetch --refetch --no-filter`",
              path));
    }
    std::string bytes(std::min(size, most), '\0');
    output.read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    output.ignore(static_cast<std::streamsize>(size - bytes.size()));
    if (output.get() != '\n') throw Error(fmt("git could not read the old {}: {}", path, trim(process_.wait().errors)));
    return {size, std::move(bytes)};
  }

 private:
  std::mutex mutex_;
  os::Process process_;
};

class RevisionTree final : public FileTree {
 public:
  explicit RevisionTree(const Revision& revision) : top_(revision.top) { add_commit(top_, revision.commit); }

  Kind kind(const std::string& path) const override {
    const std::string real = without_links(path);
    if (!project::is_within(real, top_)) return disk_->kind(real);
    const Node* node = find(real);
    return !node || node->link ? Kind::missing : node->id.empty() ? Kind::directory : Kind::file;
  }

  std::vector<Entry> list(const std::string& folder) const override {
    const std::string real = without_links(folder);
    if (!project::is_within(real, top_)) return disk_->list(real);
    std::vector<Entry> entries = existing(real).children;
    for (Entry& entry : entries) {
      if (entry.link) entry.kind = kind(project::child_of(real, entry.name));
    }
    return entries;
  }

  std::optional<std::string> read(const std::string& path, std::size_t most) const override {
    const std::string real = without_links(path);
    if (!project::is_within(real, top_)) return disk_->read(real, most);
    auto [size, bytes] = content(real, most);
    return size <= most ? std::optional(std::move(bytes)) : std::nullopt;
  }

  std::string head(const std::string& path, std::size_t bytes) const override {
    const std::string real = without_links(path);
    return project::is_within(real, top_) ? content(real, bytes).second : disk_->head(real, bytes);
  }

  std::string without_links(const std::string& path) const override {
    std::string real = path;
    for (int followed = 0; followed < most_links_followed && project::is_within(real, top_); ++followed) {
      std::string known = real;
      while (!find(known)) known = std::string(project::parent_of(known));
      if (!find(known)->link) break;
      real =
          project::resolve(project::parent_of(known), content(known, longest_link).second) + real.substr(known.size());
    }
    return real;
  }

 private:
  struct Node {
    std::string id;  // of a file's or a link's blob
    Blobs* blobs = nullptr;
    bool link = false;
    std::vector<Entry> children;
  };

  const Node* find(const std::string& path) const {
    const auto found = nodes_.find(path);
    return found == nodes_.end() ? nullptr : &found->second;
  }

  const Node& existing(const std::string& path) const {
    if (const Node* node = find(path)) return *node;
    throw Error(fmt("cannot read {}: no such file or folder", path));
  }

  std::pair<std::size_t, std::string> content(const std::string& path, std::size_t most) const {
    const Node& node = existing(path);
    if (!node.blobs) throw Error(fmt("cannot read {}: it is a folder", path));
    if (const auto bytes = unchanged_copy(*disk_, path, node.id)) return {bytes->size(), bytes->substr(0, most)};
    return node.blobs->read(node.id, path, most);
  }

  void add(const std::string& path, Node node) {
    nodes_[std::string(project::parent_of(path))].children.push_back(
        {std::string(project::name_of(path)), node.id.empty() ? Kind::directory : Kind::file, node.link});
    nodes_[path] = std::move(node);
  }

  void add_commit(const std::string& folder, const std::string& commit) {
    const project::GitResult listing = project::git(folder, {"ls-tree", "-r", "-t", "-z", "--full-tree", commit});
    if (!listing.succeeded) {
      throw Error(fmt("git cannot list commit {} of {}; `git fetch` there may bring it: {}", commit, folder,
                      listing.complaint));
    }
    Blobs& blobs = repositories_.emplace_back(folder);
    nodes_[folder];
    add(project::child_of(folder, ".git"), {});  // it is empty, so nothing counts as ignored
    for (const std::string_view record : split(listing.output, '\0')) {
      const auto tab = record.find('\t');
      if (tab == std::string_view::npos) continue;
      const auto fields = split(record.substr(0, tab), ' ');  // mode, type and id
      const std::string path = project::child_of(folder, record.substr(tab + 1));
      add(path, fields.at(1) == "blob" ? Node{std::string(fields.at(2)), &blobs, fields[0] == "120000"} : Node{});
      const bool is_checked_out = fields[1] == "commit" && disk_->kind(path + "/.git") != Kind::missing;
      if (is_checked_out) add_commit(path, std::string(fields.at(2)));
    }
  }

  std::shared_ptr<const FileTree> disk_ = project::disk();
  std::string top_;
  std::deque<Blobs> repositories_;  // the main repository, then its submodules
  std::unordered_map<std::string, Node> nodes_;
};

}  // namespace

std::shared_ptr<const FileTree> revision_tree(const Revision& revision) {
  return std::make_shared<RevisionTree>(revision);
}

}  // namespace dtplan::change
