#include "project/account_export.h"

#include <algorithm>
#include <array>
#include <set>

#include "base/duration.h"
#include "base/name.h"
#include "base/text.h"
#include "project/sql_text.h"
#include "tabular/rows.h"

namespace dtplan::project {
namespace {

using tabular::Cells;
using tabular::Columns;

bool lists_dynamic_tables(Columns columns) {
  const auto has = [&](std::string_view name) { return tabular::find_column(columns, name).has_value(); };
  return has("NAME") && has("TEXT") && (has("TARGET_LAG") || has("REFRESH_MODE"));
}

class Probe : public tabular::Sink {
 public:
  bool recognises(Columns columns) const override { return is_any_result(columns); }
  void begin(Columns columns, std::size_t) override { found_ = found_ || lists_dynamic_tables(columns); }
  void row(Cells, std::size_t) override {}
  void broken(std::size_t, const std::string&) override {}
  bool satisfied() const override { return found_; }

 private:
  bool found_ = false;
};

// The offsets of the table's name in a CREATE statement: the first word after `TABLE [IF NOT EXISTS]`.
std::optional<std::pair<std::size_t, std::size_t>> place_of_created_name(std::string_view sql) {
  bool after_table = false;
  for (std::size_t begin = skip_blanks(sql, 0), words = 0; begin < sql.size() && words < 12; ++words) {
    std::size_t end = begin;
    for (bool quoted = false; end < sql.size() && (quoted || (!is_space(sql[end]) && sql[end] != '(')); ++end) {
      quoted = quoted != (sql[end] == '"');
    }
    const std::string word = upper(sql.substr(begin, end - begin));
    if (word == "IDENTIFIER") end = std::min(sql.find(')', end), sql.size() - 1) + 1;
    if (after_table && word != "IF" && word != "NOT" && word != "EXISTS") return std::pair(begin, end);
    after_table = after_table || word == "TABLE";
    begin = skip_blanks(sql, end);
  }
  return std::nullopt;
}

class Reader : public tabular::Sink {
 public:
  Reader(std::string shown, Repository& repository) : shown_(std::move(shown)), repository_(repository) {}

  bool recognises(Columns columns) const override { return is_any_result(columns); }

  void begin(Columns columns, std::size_t) override {
    columns_.clear();
    if (lists_dynamic_tables(columns)) columns_.assign_range(columns);
  }

  void row(Cells cells, std::size_t line) override {
    if (columns_.empty()) return;
    const Name name{cell(cells, "DATABASE_NAME"), cell(cells, "SCHEMA_NAME"), cell(cells, "NAME")};
    const std::string text = cell(cells, "TEXT");
    const auto written = place_of_created_name(text);
    if (name.object.empty()) return broken(line, "NAME is empty");
    if (!written) return broken(line, fmt("the TEXT of {} is not a CREATE DYNAMIC TABLE statement", name.text()));
    if (!seen_.insert(name).second) return;
    report_unreadable(cells, line);

    const auto& file =
        *repository_.sources.emplace_back(std::make_shared<SourceFile>(fmt("{}[{}]", shown_, name.text()), text));
    const auto span = [&](std::size_t begin, std::size_t end) {
      return Span{&file, static_cast<std::uint32_t>(begin), static_cast<std::uint32_t>(end)};
    };
    // TEXT holds the original CREATE. The other columns show later changes, so they are added as ALTER statements.
    Script script{.file = &file, .deployment = Deployment::dump, .database = name.database, .schema = name.schema};
    const Span name_span = span(written->first, written->second);
    script.sql.append_verbatim(span(0, written->first));
    script.sql.append_generated(name.text(), name_span);
    script.sql.append_verbatim(span(written->second, text.size()));
    for (const std::string& change : changes(cells, upper(text))) {
      script.sql.append_generated(fmt("\n;ALTER DYNAMIC TABLE {} {}", name.text(), change), name_span);
    }
    scripts_.push_back(std::move(script));
  }

  void broken(std::size_t line, const std::string& cause) override {
    ++repository_.failed;
    repository_.findings.push_back({.rule = "statement-not-understood",
                                    .confidence = Confidence::unknown,
                                    .message = fmt("{}:{}: {}", shown_, line, cause)});
  }

  std::vector<Script> take_scripts() {
    std::ranges::sort(scripts_, {}, [](const Script& script) -> const std::string& { return script.file->path(); });
    return std::move(scripts_);
  }

 private:
  std::string cell(Cells cells, std::string_view column) const {
    const auto index = tabular::find_column(columns_, column);
    return index ? cells[*index] : std::string();
  }

  // Reports cells that cannot be read. The table is still analysed, with the settings that its TEXT gives.
  void report_unreadable(Cells cells, std::size_t line) {
    const auto expect = [&](std::string_view column, std::initializer_list<std::string_view> words) {
      const std::string value = upper(trim(cell(cells, column)));
      if (value.empty() || std::ranges::contains(words, value)) return;
      broken(line, fmt("the {} of {} cannot be read", column, cell(cells, "NAME")));
    };
    if (!parse_duration(trim(cell(cells, "TARGET_LAG")))) expect("TARGET_LAG", {"DOWNSTREAM"});
    expect("SCHEDULER", {"ENABLE", "DISABLE"});
    expect("SCHEDULING_STATE", {"ACTIVE", "RUNNING", "SUSPENDED"});
  }

  std::vector<std::string> changes(Cells cells, std::string_view upper_text) const {
    std::vector<std::string> result;
    const std::string lag = upper(trim(cell(cells, "TARGET_LAG")));
    if (const auto duration = parse_duration(lag)) {
      result.push_back(fmt("SET TARGET_LAG = '{}'", format_duration(duration->seconds)));
    } else if (lag == "DOWNSTREAM") {
      result.emplace_back("SET TARGET_LAG = DOWNSTREAM");
    } else if (upper(trim(cell(cells, "SCHEDULER"))) == "DISABLE" && !upper_text.contains("DISABLE")) {
      result.emplace_back("SET SCHEDULER = DISABLE");
    }
    if (const std::string warehouse = cell(cells, "WAREHOUSE"); !warehouse.empty()) {
      result.push_back("SET WAREHOUSE = " + quote_identifier(warehouse));
    }
    if (upper(trim(cell(cells, "SCHEDULING_STATE"))) == "SUSPENDED") result.emplace_back("SUSPEND");
    return result;
  }

  std::string shown_;
  Repository& repository_;
  std::vector<std::string> columns_;  // empty while the file's current result does not list dynamic tables
  std::set<Name> seen_;
  std::vector<Script> scripts_;
};

}  // namespace

bool is_any_result(Columns columns) {
  return std::ranges::any_of(columns, [](std::string_view name) {
    return name == "DATABASE_NAME" || name == "WAREHOUSE_NAME" || name == "TABLE_CATALOG" || name == "AUTO_SUSPEND" ||
           name == "TARGET_LAG" || name == "REFRESH_MODE" || name.starts_with("DTPLAN_");
  });
}

bool has_export_extension(const std::filesystem::path& file) {
  constexpr std::array<std::string_view, 5> extensions = {".csv", ".tsv", ".txt", ".json", ".jsonl"};
  return std::ranges::contains(extensions, lower(file.extension().string()));
}

bool is_account_export(const std::filesystem::path& file) {
  if (!has_export_extension(file)) return false;
  Probe probe;
  tabular::read_rows(file, probe);
  return probe.satisfied();
}

void read_account_export(const std::filesystem::path& file, const std::string& shown, Repository& repository) {
  Reader reader(shown, repository);
  tabular::read_rows(file, reader);
  ++repository.files;
  repository.projects.push_back(
      {.root = shown, .style = "SHOW DYNAMIC TABLES export", .scripts = reader.take_scripts()});
}

}  // namespace dtplan::project
