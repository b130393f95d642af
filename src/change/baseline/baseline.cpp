#include "change/baseline/baseline.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <tuple>

#include "base/encoding.h"
#include "base/error.h"
#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"

namespace dtplan::change {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr int format_version = 1;

fs::path folder_of(const fs::path& file) { return fs::absolute(file).lexically_normal().parent_path(); }

std::string moved(const std::string& path, const fs::path& from, const fs::path& to) {
  return path.empty() ? path : (from / path).lexically_normal().lexically_relative(to).generic_string();
}

template <typename Level>
Level level_named(const std::string& name, std::initializer_list<Level> levels) {
  for (const Level level : levels) {
    if (to_string(level) == name) return level;
  }
  throw Error(fmt("`{}` is neither a severity nor a confidence", name));
}

Imprint entry_of(const Json& entry) {
  const auto text = [&](const char* key) {
    if (!entry.is_object() || !entry.contains(key) || !entry[key].is_string())
      throw Error(fmt("it has no text under `{}`", key));
    return entry[key].get<std::string>();
  };
  return {
      .fingerprint = text("fingerprint"),
      .file = text("file"),
      .detail = text("detail"),
      .severity = level_named(text("severity"), {Severity::error, Severity::warning, Severity::note}),
      .confidence = level_named(text("confidence"), {Confidence::certain, Confidence::likely, Confidence::unknown})};
}

Json parse(const std::string& text, const fs::path& file) {
  try {
    return Json::parse(text, [&](int depth, Json::parse_event_t, Json&) {
      if (depth > limits::nesting)
        throw Error(
            fmt("{} is not a baseline: it nests deeper than the limit of {} levels", file.string(), limits::nesting));
      return true;
    });
  } catch (const Json::parse_error& error) {
    const SourceFile source(file.string(), text);
    const auto offset = static_cast<std::uint32_t>(error.byte > 0 ? error.byte - 1 : 0);
    throw Error(fmt("{}: this is not valid JSON; fix it, or write it again with --write-baseline",
                    describe({&source, offset, offset})));
  } catch (const Json::exception&) {
    throw Error(fmt("{} is not a baseline: it holds a number that is out of range", file.string()));
  }
}

}  // namespace

std::size_t write_baseline(const fs::path& file, std::span<const Finding> findings) {
  std::vector<Imprint> entries = imprints_of(findings);
  std::erase_if(entries, [](const Imprint& entry) { return entry.rule.starts_with("budget-"); });
  const fs::path here = fs::current_path();
  const fs::path folder = folder_of(file);
  for (Imprint& entry : entries) entry.file = moved(entry.file, here, folder);
  std::ranges::sort(entries, {}, [](const Imprint& entry) {
    return std::tie(entry.rule, entry.object, entry.fingerprint, entry.file, entry.detail, entry.severity,
                    entry.confidence);
  });

  nlohmann::ordered_json list = nlohmann::ordered_json::array();
  for (const Imprint& entry : entries) {
    list.push_back({{"rule", entry.rule},
                    {"object", entry.object},
                    {"file", entry.file},
                    {"severity", to_string(entry.severity)},
                    {"confidence", to_string(entry.confidence)},
                    {"fingerprint", entry.fingerprint},
                    {"detail", entry.detail}});
  }
  const nlohmann::ordered_json document = {{"version", format_version}, {"findings", std::move(list)}};
  const std::string indented = document.dump(2, ' ', false, Json::error_handler_t::replace);
  // Each entry goes on one line, so that git can merge what two branches changed.
  std::string text;
  for (const std::string_view line : split(indented, '\n')) {
    if (line.starts_with("      ") || line.starts_with("    }")) {
      text.append(text.ends_with(',') ? " " : "").append(trim(line));
    } else {
      text.append(text.empty() ? "" : "\n").append(line);
    }
  }
  write_file_atomically(file, text + '\n');
  return entries.size();
}

std::vector<Imprint> read_baseline(const fs::path& file) {
  std::error_code ignored;
  if (!fs::exists(file, ignored))
    throw Error(fmt("there is no baseline {}; --write-baseline makes one", file.string()));
  const Json document = parse(decode_file(read_file(file), file.string()), file);
  if (!document.is_object() || !document.contains("version") || !document["version"].is_number())
    throw Error(
        fmt("{} is not a baseline: it has no `version` that is a number; --write-baseline makes one", file.string()));
  if (document["version"] != format_version) {
    throw Error(
        fmt("{} is a baseline of version {}, and this dtplan reads version {}; upgrade dtplan, or write it again",
            file.string(), document["version"].dump(), format_version));
  }
  if (!document.contains("findings") || !document["findings"].is_array())
    throw Error(fmt("{} is not a baseline: it has no list of `findings`", file.string()));

  const fs::path here = fs::current_path();
  const fs::path folder = folder_of(file);
  std::vector<Imprint> entries;
  for (const Json& entry : document["findings"]) {
    try {
      entries.push_back(entry_of(entry));
    } catch (const Error& error) {
      throw Error(fmt("{}: finding {}: {}", file.string(), entries.size() + 1, error.what()));
    }
    entries.back().file = moved(entries.back().file, folder, here);
  }
  return entries;
}

Sifted sift(std::span<const Imprint> baseline, std::span<const Finding> findings) {
  const Matching matching = match(baseline, imprints_of(findings));
  Sifted sifted{.stale = static_cast<std::size_t>(std::ranges::count(matching.gone, true))};
  for (std::size_t i = 0; i < findings.size(); ++i)
    (matching.known[i] ? sifted.accepted : sifted.fresh).push_back(findings[i]);
  return sifted;
}

}  // namespace dtplan::change
