#include "base/mapped_text.h"

#include <algorithm>

namespace dtplan {
namespace {

Span slice(Span source, std::size_t begin, std::size_t end) {
  return {source.file, source.begin + static_cast<std::uint32_t>(begin),
          source.begin + static_cast<std::uint32_t>(end)};
}

}  // namespace

MappedText::MappedText(const SourceFile& file) : whole_file_(&file) {
  segments_.push_back({.source = slice({.file = &file}, 0, file.text().size()), .verbatim = true});
}

void MappedText::append_verbatim(Span source) { add(source.text(), source, true); }

void MappedText::append_generated(std::string_view text, Span origin) { add(text, origin, false); }

void MappedText::append(const MappedText& other, std::size_t begin, std::size_t end) {
  end = std::min(end, other.text().size());
  for (std::size_t i = begin < end ? other.segment_at(begin) : 0; begin < end; ++i) {
    const Segment& segment = other.segments_[i];
    const std::size_t stop = i + 1 < other.segments_.size() ? std::min(end, other.segments_[i + 1].start) : end;
    add(other.text().substr(begin, stop - begin),
        segment.verbatim ? slice(segment.source, begin - segment.start, stop - segment.start) : segment.source,
        segment.verbatim);
    begin = stop;
  }
}

void MappedText::add(std::string_view text, Span source, bool verbatim) {
  if (text.empty()) return;
  if (whole_file_) {
    text_ = whole_file_->text();
    whole_file_ = nullptr;
  }
  Segment* last = segments_.empty() ? nullptr : &segments_.back();
  const bool continues =
      last && last->verbatim == verbatim &&
      (verbatim ? last->source.file == source.file && last->source.end == source.begin : last->source == source);
  if (continues) {
    last->source.end = source.end;
  } else {
    segments_.push_back({.start = text_.size(), .source = source, .verbatim = verbatim});
  }
  text_ += text;
}

std::size_t MappedText::segment_at(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(segments_, offset, {}, &Segment::start);
  return static_cast<std::size_t>(next - segments_.begin()) - 1;
}

Span MappedText::span(std::size_t begin, std::size_t end) const {
  if (segments_.empty()) return {};
  const auto mapped = [&](const Segment& segment) {
    if (!segment.verbatim) return segment.source;
    const std::size_t length = segment.source.end - segment.source.begin;
    const auto within = [&](std::size_t offset) {
      return std::min(std::max(offset, segment.start) - segment.start, length);
    };
    return slice(segment.source, within(begin), within(end));
  };
  return cover(mapped(segments_[segment_at(begin)]), mapped(segments_[segment_at(end > begin ? end - 1 : begin)]));
}

}  // namespace dtplan
