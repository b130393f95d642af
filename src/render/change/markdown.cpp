#include "base/text.h"
#include "render/change/summary.h"

namespace dtplan::render {
namespace {

// GitHub takes 65,536 characters in a comment. The rest is left for whatever posts it.
constexpr std::size_t most_bytes = 60'000;
constexpr std::size_t most_entries = 128;

std::string page_with(const Review& review, const Style& style, std::size_t most) {
  Page page(Page::Markup::markdown, style);
  page.paragraph(headline(review), Tone::strong);
  if (review.diff) add_changes(page, *review.diff, most);
  add_findings(page, review.diff ? "New findings" : "Findings", review.findings, most, true);
  if (review.diff) add_findings(page, "Resolved findings", review.diff->resolved, most, false);
  const analysis::Coverage& coverage = review.analysis.coverage;
  page.paragraph(fmt("dtplan read {} and {}; {} failed.{}", counted(coverage.files, "file"),
                     counted(coverage.statements, "statement"), coverage.failed,
                     review.diff ? fmt(" Compared with {}.", review.diff->sides.base) : ""));
  return page.text();
}

}  // namespace

std::string review_markdown(const Review& review, const Style& style) {
  for (std::size_t most = most_entries;; most /= 2) {
    std::string text = page_with(review, style, most);
    if (text.size() <= most_bytes || most == 0) return text;
  }
}

}  // namespace dtplan::render
