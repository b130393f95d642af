#include "server/mcp/tools.h"

#include <algorithm>
#include <ranges>

#include "analysis/analyzer.h"
#include "base/text.h"
#include "change/fix/way_out.h"
#include "render/change/unblock.h"
#include "render/explain_subject.h"
#include "render/findings_text.h"
#include "render/lineage/lineage.h"
#include "render/plan/plan.h"
#include "render/plan/table_list.h"
#include "render/tryout.h"
#include "server/mcp/arguments.h"
#include "server/mcp/excerpt.h"
#include "server/mcp/placement.h"

namespace dtplan::server::mcp {
namespace {

struct ToolCall {
  const Sandbox& sandbox;
  const analysis::Analysis& analysis;
  const Json& arguments;
  render::Style style;

  bool has(const char* name) const { return arguments.contains(name); }
  std::string text(const char* name) const { return arguments.value(name, ""); }
};

std::string check_sql(const ToolCall& call) {
  // dbt's manifest does not have the unsaved text, so read the sources both before and after the change.
  std::optional<analysis::Analysis> from_sources;
  if (std::ranges::any_of(call.analysis.projects, [](const auto& one) { return one.style.contains("dbt manifest"); }))
    from_sources = analysis::trial(call.analysis, {.prefer_sources = true});
  const analysis::Analysis& before = from_sources ? *from_sources : call.analysis;
  const Placement placement = call.has("file")
                                  ? place_file(call.sandbox.file_to_try(call.text("file")), call.text("sql"))
                                  : place_statements(before, call.text("sql"));
  const analysis::Analysis after = analysis::trial(before, placement.overlay);
  placement.require_read(after);
  return render::tryout_text(before, after, {placement.notes, [&](const Span& span) { return placement.holds(span); }},
                             call.style);
}

std::string check_project(const ToolCall& call) {
  const std::string wanted = call.text("path");
  const std::vector<std::string> focus = {call.sandbox.path_inside(wanted)};
  std::vector<Finding> findings = call.analysis.findings;
  std::erase_if(findings, [&](const Finding& finding) {
    const auto is_there = [&](const Label& label) { return analysis::is_in_focus(label.span, focus); };
    return focus.front() != "." && !is_there({finding.span}) && !is_there({finding.statement}) &&
           std::ranges::none_of(finding.trail, is_there) && std::ranges::none_of(finding.also, is_there);
  });
  // The totals come first, where no limit cuts them off.
  return render::closing_text(call.analysis, call.style, true) +
         (analysis::has_anything_to_check(call.analysis) ? "" : "Found no dynamic table, stream or task to check.\n") +
         (focus.front() == "." ? ""
                               : fmt("In {}: {}.\n", render::printable(wanted), counted(findings.size(), "finding"))) +
         '\n' + render::findings_text(findings, call.style);
}

std::string list_tables(const ToolCall& call) {
  const std::string part = upper(call.text("name"));
  const std::string verdict = call.text("verdict");
  std::vector<std::size_t> tables = call.analysis.listed;
  std::erase_if(tables, [&](std::size_t index) {
    const model::Table& table = call.analysis.pipeline.tables[index];
    return !upper(table.name.text()).contains(part) ||
           (!verdict.empty() && !equal_ignoring_case(to_string(table.outcome.verdict), verdict));
  });
  return render::table_list_text(call.analysis, tables, call.style);
}

std::string explain_object(const ToolCall& call) {
  return render::explained_text(call.analysis, analysis::find_subject(call.analysis, call.text("name")), call.style);
}

std::string follow_column(const ToolCall& call) {
  return render::lineage_text(analysis::lineage::trace(call.analysis, call.text("name")), call.style);
}

// `columns` is the only setting that names a file, so an agent could use it to read outside the sandbox.
void refuse_columns_setting(const std::string& assignment) {
  std::string key = lower(std::string_view(assignment).substr(0, analysis::end_of_key(assignment)));
  std::erase_if(key, [](char c) { return !is_word_part(c) && c != '.'; });
  if (key == "columns" || (key.ends_with(".columns") && !key.starts_with("variables.")))
    throw Error(fmt("{}: a what-if cannot name a file to read", assignment));
}

std::string price_what_if(const ToolCall& call) {
  const auto assignments = call.arguments.value("set", std::vector<std::string>());
  if (assignments.empty() && !call.has("sweep"))
    throw Error(R"(give `set`, such as ["tables.DAILY_SALES.lag=1h"], or `sweep`)");
  for (const std::string& assignment : assignments) refuse_columns_setting(assignment);
  refuse_columns_setting(call.text("sweep"));

  std::optional<analysis::Analysis> changed;
  std::optional<analysis::Comparison> comparison;
  std::optional<analysis::Sweep> sweep;
  if (!assignments.empty()) {
    changed.emplace(analysis::with_assignments(call.analysis, assignments));
    comparison.emplace(analysis::compare(call.analysis, *changed, assignments));
  }
  const analysis::Analysis& shown = changed ? *changed : call.analysis;
  if (call.has("sweep")) sweep = analysis::sweep(shown, call.text("sweep"));
  return render::plan_page(
      {.analysis = shown, .comparison = comparison ? &*comparison : nullptr, .sweep = sweep ? &*sweep : nullptr},
      render::Page::Markup::terminal, call.style);
}

std::string steps_out_of_full(const ToolCall& call) {
  const change::WayOut way_out(call.analysis, call.has("table") ? std::optional(call.text("table")) : std::nullopt,
                               call.arguments.value("drop_stamps", false));
  return render::unblock_page(way_out.plan, nullptr, render::Page::Markup::terminal, call.style);
}

struct AgentTool {
  std::string name;
  std::string title;
  std::string description;
  std::vector<Parameter> parameters;
  std::string (*run)(const ToolCall&) = nullptr;
};

std::vector<AgentTool> agent_tools() {
  using enum Parameter::Type;
  std::vector<AgentTool> tools = {
      {"check_sql",
       "Check SQL without saving it",
       "Checks Snowflake statements, or the whole new text of one file, against the project. Gives the refresh mode "
       "and cost of the dynamic tables in it, and what it newly breaks or mends elsewhere. A statement that defines an "
       "existing object takes that definition's place. A bare SELECT is tried as a dynamic table.",
       {{"sql", text, "A query, or one or more statements; with `file`, that file's whole text", true},
        {"file", text,
         "A path from the project's folder, which need not exist yet. Needed for a dbt or SQLMesh model, a macro, "
         "Terraform or YAML"}},
       check_sql},
      {"check_project",
       "Check the project",
       "Reports what is wrong in the saved files: statements that Snowflake will refuse, tables that refresh in FULL, "
       "and faults of streams and tasks.",
       {{"path", text, "Only the findings that touch this file or folder"}},
       check_project},
      {"list_tables",
       "List the dynamic tables",
       "Lists the dynamic tables with their refresh mode, lag, credits a month and place, the costliest first.",
       {{"name", text, "Only those whose full name holds this text, in any letter case"},
        {"verdict", text, "Only those with this verdict", false, {"INCREMENTAL", "FULL", "REJECTED", "UNKNOWN"}}},
       list_tables},
      {"explain",
       "Explain a table",
       "Says why a dynamic table has its refresh mode, lag and cost, or what a view, a stream or a task does.",
       {{"name", text, "Any unambiguous tail of its name, such as daily_sales or task:load_orders", true}},
       explain_object},
      {"follow_column",
       "Follow a column",
       "Shows what feeds a column and what reads it, through views, dynamic tables, streams and tasks.",
       {{"name", text, "TABLE.COLUMN, or a table alone for all its columns", true}},
       follow_column},
      {"price_what_if",
       "Price a what-if",
       "Shows how the bill, the lags and the refresh modes would change with another lag, mode, warehouse or setting.",
       {{"set", texts,
         "Changes as KEY=VALUE, such as tables.DAILY_SALES.lag=1h, tables.DAILY_SALES.mode=FULL or "
         "warehouses.ETL_WH.size=MEDIUM"},
        {"sweep", text, "Several values of one key to compare, such as tables.DAILY_SALES.lag=10m,1h,4h"}},
       price_what_if},
      {"steps_out_of_full",
       "List the steps out of FULL",
       "Lists the edits that make FULL tables refresh incrementally, in order, with what each saves and whether it can "
       "change a result. It makes none of them. `verbose` adds each patch.",
       {{"table", text, "Only the steps that this table needs"},
        {"drop_stamps", flag, "Delete columns such as CURRENT_TIMESTAMP() AS loaded_at if nothing reads them"}},
       steps_out_of_full}};
  for (AgentTool& tool : tools) {
    tool.parameters.append_range(
        std::vector<Parameter>{{"verbose", flag, "Show notes, and shorten no list or name"},
                               {"max_bytes",
                                number,
                                fmt("The largest size of the answer, in bytes. The default is {}", usual_answer_bytes),
                                false,
                                {},
                                least_answer_bytes},
                               {"from_line", number, "Go on from this line of an answer that was cut"}});
  }
  return tools;
}

Json tool_result(std::string_view text, bool is_error) {
  return {{"content", Json::array({{{"type", "text"}, {"text", text}}})}, {"isError", is_error}};
}

}  // namespace

Json tool_descriptions() {
  Json described = Json::array();
  for (const AgentTool& tool : agent_tools()) {
    described.push_back(
        {{"name", tool.name},
         {"title", tool.title},
         {"description", tool.description},
         {"inputSchema", input_schema(tool.parameters)},
         {"annotations",
          {{"readOnlyHint", true}, {"destructiveHint", false}, {"idempotentHint", true}, {"openWorldHint", false}}}});
  }
  return described;
}

Json call_tool(Sandbox& sandbox, const Json& params) {
  const Json& given_name = member(params, {"name"});
  if (!given_name.is_string()) throw Refusal(Fault::invalid_params, "`name` must be the name of a tool");
  const auto& name = given_name.get_ref<const std::string&>();
  const std::vector<AgentTool> tools = agent_tools();
  const auto tool = std::ranges::find(tools, name, &AgentTool::name);
  if (tool == tools.end()) {
    const std::vector<std::string> names(std::from_range, tools | std::views::transform(&AgentTool::name));
    throw Refusal(Fault::invalid_params,
                  fmt("there is no tool `{}`; {}", clipped(name, least_answer_bytes), near_names(name, names)));
  }
  try {
    const Json arguments = checked_arguments(member(params, {"arguments"}), tool->parameters);
    const analysis::Analysis& analysis = sandbox.current();
    const std::string text = tool->run({sandbox, analysis, arguments, {.verbose = arguments.value("verbose", false)}});
    return tool_result(excerpt(sandbox.caveats() + text, arguments.value("from_line", std::size_t{1}),
                               arguments.value("max_bytes", usual_answer_bytes)),
                       false);
  } catch (const Error& error) {
    return tool_result(clipped(error.what(), usual_answer_bytes), true);
  }
}

}  // namespace dtplan::server::mcp
