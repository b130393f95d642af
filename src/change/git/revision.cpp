#include "change/git/revision.h"

#include "base/error.h"
#include "base/text.h"
#include "project/files/git.h"
#include "project/files/paths.h"

namespace dtplan::change {
namespace {

using project::git;
using project::GitResult;

constexpr std::string_view deepen =
    "run `git fetch --unshallow`, or check out with `fetch-depth: 0` on GitHub or `GIT_DEPTH: 0` on GitLab";

bool is_shallow(const std::string& folder) {
  return git(folder, {"rev-parse", "--is-shallow-repository"}).output == "true";
}

std::string top_of(const std::string& folder, const std::string& name) {
  const GitResult result = git(folder, {"rev-parse", "--show-toplevel"});
  if (result.succeeded) {
    // git resolves symbolic links, but the project's paths do not. So return the parent of `folder` that is git's root.
    for (std::string_view above = folder; above != "/"; above = project::parent_of(above)) {
      if (project::disk()->without_links(std::string(above)) == result.output) return std::string(above);
    }
    throw Error(fmt("{} is a link into the git repository {}; give the real path", folder, result.output));
  }
  if (!result.has_started)
    throw Error(fmt("cannot run git: {}; install it, or give a folder as BASE", result.complaint));
  if (!result.complaint.contains("not a git repository")) throw Error(fmt("git says: {}", result.complaint));
  throw Error(
      fmt("`{}` is not a folder, and {} is not in a git repository; run this inside one, or give a folder with "
          "the old files as BASE",
          name, folder));
}

GitResult commit_of(const std::string& folder, const std::string& name) {
  return git(folder, {"rev-parse", "--verify", "--quiet", "--end-of-options", name + "^{commit}"});
}

[[noreturn]] void refuse_unknown(const std::string& folder, const std::string& name) {
  if (commit_of(folder, "origin/" + name).succeeded)
    throw Error(fmt("there is no folder or git revision `{0}`; did you mean origin/{0}?", name));
  if (is_shallow(folder)) {
    throw Error(
        fmt("there is no folder or git revision `{}` in this shallow clone; fetch that branch and {}", name, deepen));
  }
  throw Error(fmt(
      "there is no folder or git revision `{}`; check it against `git branch --all`, or `git fetch` it first", name));
}

}  // namespace

bool is_branch(const std::string& folder, const std::string& name) {
  if (name == "FETCH_HEAD") return true;
  const std::string full =
      git(folder, {"rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name}).output;
  return full.starts_with("refs/") && !full.starts_with("refs/tags/");
}

Revision find_revision(const std::string& folder, const std::string& name) {
  if (name.empty()) throw Error("BASE is empty; give a git revision, such as origin/main, or a folder");
  if (name.starts_with('-'))
    throw Error(fmt("`{0}` is not a git revision, since it starts with `-`; for a folder, write ./{0}", name));
  Revision revision{.top = top_of(folder, name)};
  if (name.contains("..") && !name.contains('/' + std::string("..")) && !name.starts_with(".."))
    throw Error(fmt("`{}` is a range; give only the base, which is compared with the files on disk", name));
  const GitResult commit = commit_of(folder, name);
  if (!commit.succeeded || commit.output.starts_with('^')) refuse_unknown(folder, name);
  revision.commit = commit.output;
  if (name == "HEAD" || !is_branch(folder, name)) return revision;

  const GitResult shared = git(folder, {"merge-base", commit.output, "HEAD"});
  if (!shared.succeeded && is_shallow(folder))
    throw Error(fmt("this shallow clone lacks the commit where HEAD left `{}`; {}", name, deepen));
  if (!shared.succeeded) {
    throw Error(fmt("`{}` and HEAD have no commit in common; to compare with its tip, give {} as BASE", name,
                    commit.output.substr(0, 12)));
  }
  revision.commit = shared.output;
  revision.is_merge_base = true;
  return revision;
}

}  // namespace dtplan::change
