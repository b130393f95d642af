#include <algorithm>
#include <filesystem>
#include <ranges>

#include "base/encoding.h"
#include "base/error.h"
#include "base/files.h"
#include "base/text.h"
#include "change/fix/steps.h"
#include "rewrite/edit.h"

namespace dtplan::change {
namespace {

template <typename Fixes>
std::string text_with(const SourceFile& file, const Fixes& fixes) {
  std::vector<rewrite::Edit> edits;
  for (const Fix& fix : fixes) edits.push_back({fix.span, fix.text});
  return rewrite::spliced(whole_file(file), std::move(edits));
}

// One file on disk, and the fixes that have been written to it so far.
class EditedFile {
 public:
  // Rewrites the file as its original text plus `fixes`. `any` is any fix for this file, and only identifies it. On
  // failure it throws Error and leaves the file unchanged.
  void hold(const Fix& any, std::vector<const Fix*> fixes) {
    const SourceFile& file = *any.file;
    if (!original_) original_ = any.is_new_file ? "" : read_file(file.path());
    Decoder decoder;
    const auto [text, fault] = decoder.decode(*original_);
    if (fault || text != file.text() || (any.is_new_file && fixes_.empty() && is_there(file.path())))
      throw Error(fmt("{} changed since it was read, so it was left alone; run this again", file.path()));
    const auto bytes = decoder.encode(
        text_with(file, fixes | std::views::transform([](const Fix* fix) -> const Fix& { return *fix; })));
    if (!bytes) {
      throw Error(fmt(
          "the encoding of {} lacks a character of the fix, so it was left alone; save it as UTF-8 and run this again",
          file.path()));
    }
    any.is_new_file&& fixes.empty() ? void(std::filesystem::remove(file.path()))
                                    : write_file_atomically(file.path(), *bytes);
    fixes_ = std::move(fixes);
  }

  const std::vector<const Fix*>& fixes() const { return fixes_; }

 private:
  std::optional<std::string> original_;
  std::vector<const Fix*> fixes_;
};

struct Placed {
  const Fix* fix = nullptr;
  const Step* step = nullptr;
  std::size_t round = 0;
};

// A fix is written in a later round than the fixes in other files that it depends on. Most files are written once.
std::vector<Placed> in_writing_order(std::span<const Step> steps) {
  std::vector<Placed> placed;
  std::map<TableKey, std::size_t> makers;
  std::map<std::size_t, std::vector<std::size_t>> of_step;
  for (const Step& step : steps) {
    if (step.delivery != Fix::Delivery::in_place) continue;
    std::map<const SourceFile*, std::size_t> needed;  // for each file, the last round that this step depends on
    for (const std::size_t need : step.needs) {
      for (const std::size_t index : of_step[need])
        needed[placed[index].fix->file.get()] = std::max(needed[placed[index].fix->file.get()], placed[index].round);
    }
    const auto latest = std::ranges::max_element(needed, {}, &decltype(needed)::value_type::second);
    for (const Fix* fix : step.fixes) {
      std::size_t round =
          needed.empty() ? 0 : latest->second + (needed.size() == 1 && latest->first == fix->file.get() ? 0 : 1);
      for (const TableKey& name : fix->names) {
        if (const auto maker = makers.find(name); maker != makers.end())
          round = std::max(round, placed[maker->second].round + (placed[maker->second].fix->file == fix->file ? 0 : 1));
      }
      for (const TableKey& name : fix->makes) makers[name] = placed.size();
      of_step[step.number].push_back(placed.size());
      placed.push_back({fix, &step, round});
    }
  }
  std::ranges::stable_sort(placed, {}, [](const Placed& it) { return std::tie(it.round, it.fix->file->path()); });
  return placed;
}

}  // namespace

std::string fixed_text(std::span<const Fix> fixes) { return text_with(*fixes.front().file, fixes); }

std::vector<std::span<const Fix>> by_file(std::span<const Fix> fixes) {
  std::vector<std::span<const Fix>> files;
  for (const auto group : fixes | std::views::chunk_by([](const Fix& a, const Fix& b) { return a.file == b.file; })) {
    if (group.front().delivery == Fix::Delivery::in_place) files.emplace_back(group);
  }
  return files;
}

Written write_steps(std::span<const Step> steps) {
  const std::vector<Placed> placed = in_writing_order(steps);
  const auto go_together = [](const Placed& a, const Placed& b) {
    return a.round == b.round && a.fix->file == b.fix->file;
  };
  Written written;
  std::map<const SourceFile*, EditedFile> files;
  std::set<std::size_t> failed;
  const auto has_failed = [&](const Step& step) {
    if (std::ranges::any_of(step.needs, [&](std::size_t need) { return failed.contains(need); }))
      failed.insert(step.number);
    return failed.contains(step.number);
  };
  const auto attempt = [&](const Fix& any, std::vector<const Fix*> fixes) {
    EditedFile& file = files[any.file.get()];
    try {
      if (fixes != file.fixes()) file.hold(any, std::move(fixes));
      return true;
    } catch (const Error& error) {
      if (!std::ranges::contains(written.failures, error.what())) written.failures.emplace_back(error.what());
      return false;
    }
  };
  for (const auto batch : placed | std::views::chunk_by(go_together)) {
    std::vector<const Fix*> fixes = files[batch.front().fix->file.get()].fixes();
    for (const Placed& it : batch) {
      if (!has_failed(*it.step)) fixes.push_back(it.fix);
    }
    if (attempt(*batch.front().fix, std::move(fixes))) continue;
    for (const Placed& it : batch) failed.insert(it.step->number);
  }

  std::set<const Fix*> undone;
  for (const Step& step : steps) {
    if (has_failed(step)) undone.insert_range(step.fixes);
    if (!has_failed(step) && step.delivery == Fix::Delivery::in_place) written.steps.push_back(&step);
  }
  for (const Placed& it : placed | std::views::reverse) {
    if (!undone.contains(it.fix)) continue;
    std::vector<const Fix*> fixes = files[it.fix->file.get()].fixes();
    std::erase(fixes, it.fix);
    attempt(*it.fix, std::move(fixes));
  }
  return written;
}

}  // namespace dtplan::change
