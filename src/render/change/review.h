#pragma once

#include <span>
#include <string>

#include "change/compare/diff.h"
#include "change/fix/fixes.h"
#include "render/terminal.h"

// The outputs of `check` and `diff`.
namespace dtplan::render {

struct Review {
  const analysis::Analysis& analysis;  // for a diff, of the new side
  std::span<const Finding> findings;   // for a diff, or with a baseline, the new ones
  const change::Diff* diff = nullptr;
  std::span<const change::Fix> fixes;
};

std::string review_sarif(const Review& review, std::string_view version);
std::string review_annotations(const Review& review);                   // GitHub's workflow commands
std::string review_markdown(const Review& review, const Style& style);  // fits in a GitHub comment

std::string diff_text(const change::Diff& diff, const Style& style);
std::string diff_json(const change::Diff& diff);

}  // namespace dtplan::render
