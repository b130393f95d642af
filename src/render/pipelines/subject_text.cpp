#include <algorithm>

#include "base/duration.h"
#include "base/text.h"
#include "cost/rounding.h"
#include "render/findings_text.h"
#include "render/pipelines/pipelines.h"
#include "render/plan/table_view.h"

namespace dtplan::render {
namespace {

using analysis::Analysis;
using catalog::Kind;
using catalog::Object;

std::string days(int count) { return counted(static_cast<std::size_t>(count), "day"); }

std::string in_words(const Objects& objects) {
  std::vector<std::string> names;
  names.reserve(objects.size());
  for (const Object* object : objects) names.push_back(object->quoted());
  return join(names, ", ");
}

void add_objects(Page& page, std::string_view verb, const Objects& objects) {
  if (!objects.empty()) page.bullet(fmt("{} {}", verb, in_words(objects)));
}

void add_users(Page& page, const Objects& owners, std::span<const Span> statements, std::string_view nobody) {
  constexpr std::size_t most_statements = 5;
  for (const Object* owner : owners)
    page.bullet(fmt("the {} {} ({})", catalog::to_string(owner->kind), owner->quoted(), describe(owner->span)));
  for (const Span& span : statements | std::views::take(most_statements))
    page.bullet("the statement at " + describe(span));
  if (statements.size() > most_statements)
    page.bullet(fmt("and {} more statements", statements.size() - most_statements));
  if (owners.empty() && statements.empty()) page.bullet(nobody);
}

void add_stream(Page& page, const Analysis& analysis, const Object& stream) {
  const StreamView view(analysis, stream);
  page.paragraph(fmt("It is a{} {} stream{}.", view.mode == "standard" ? "" : "n", view.mode,
                     view.source ? " on " + view.source->quoted() : ""));
  page.heading("Who consumes it");
  add_users(page, view.consumers, view.statements, "nothing that dtplan can see in the project");
  page.heading("When it goes stale");
  const catalog::Days& window = view.window.days;
  if (!window.known)
    return page.bullet("Not known: the project does not give its source's retention, or the source has none.");
  page.bullet(
      fmt("{} after it was last consumed: {} of {}{}", days(window.days),
          view.window.extended ? "the larger of the retention and the extension" : "with no extension, the retention",
          view.window.table->quoted(),
          window.set_at ? " (" + describe(window.set_at) + ")" : ", with Snowflake's defaults where it sets none"));
  if (view.longest_gap_seconds) {
    page.bullet(fmt("At most {} pass between runs of its consumer, which is {}",
                    format_duration(*view.longest_gap_seconds), view.is_consumed_in_time() ? "in time" : "too late"));
  }
}

void add_timing(Page& page, const TaskView& view) {
  const catalog::Task& task = *view.object.task;
  page.heading("When it runs");
  if (view.parents().empty()) page.bullet(view.when());
  add_objects(page, task.finalizes ? "at the end of the graph of" : "after", view.parents());
  if (!view.parents().empty() && task.root && task.root->defined)
    page.bullet(fmt("its root {} runs {}", task.root->quoted(), TaskView(view.analysis, view.task.root).when()));
  if (view.task.every_seconds && view.task.longest_gap_seconds > *view.task.every_seconds) {
    page.bullet(fmt("{} times a month, at most {} apart", cost::rounded(cost::month / *view.task.every_seconds),
                    format_duration(view.task.longest_gap_seconds)));
  }
  add_objects(page, "only when WHEN finds data in", view.gates());
  if (task.when && view.gates().empty()) page.bullet("only when its WHEN is true");
  add_objects(page, "then come", view.children());
  if (view.task.state == model::State::suspended) page.bullet("but the project leaves it, or its root, suspended");
}

void add_task(Page& page, const Analysis& analysis, const Object& object) {
  const std::size_t index = task_index(analysis, object);
  const TaskView view(analysis, index);
  add_timing(page, view);

  const pipelines::Accessed accessed = view.accessed();
  page.heading("What it touches");
  add_objects(page, "calls", accessed.calls);
  add_objects(page, "reads", accessed.reads);
  add_objects(page, "consumes", accessed.consumes);
  add_objects(page, "writes", accessed.writes);
  for (const Label& unseen : view.run.unseen)
    page.bullet(fmt("perhaps more: {} ({})", unseen.text, describe(unseen.span)));
  if (accessed.reads.empty() && accessed.consumes.empty() && accessed.writes.empty() && !view.run.is_opaque())
    page.bullet("no table or stream");

  if (view.credits && view.result.spacing) {
    page.heading("What it costs");
    page.bullet(fmt("{}, {}", figure_text(*view.credits, "credits a month"),
                    view.task.warehouse ? fmt("its share of {} with idle time", *view.warehouse()) : "serverless"));
    page.bullet(
        fmt("{} runs a month, of {} each", cost::rounded(view.result.runs), cost::rounded_time(view.result.seconds)));
  }
  page.heading("Which tool fits");
  const analysis::Fit& fit = view.fit;
  fit ? add_offer(page, *fit) : page.bullet(fmt("It should stay a task: {}.", fit.error()));
}

void add_table(Page& page, const StoredView& view) {
  const model::Stored& stored = view.stored;
  page.paragraph(fmt(
      "It is a {} table{}.", view.type(),
      stored.clone_of ? fmt(", cloned from `{}`", view.analysis.pipeline.sources[*stored.clone_of].name.text()) : ""));
  page.heading("Who writes it");
  add_users(page, view.writers, view.statements, "nothing that dtplan can see in the project");
  page.heading("How far back it can be recovered");
  const Span set_at = view.retention_set_at();
  page.bullet(fmt("Time Travel: {}{}, {}", days(view.retention_days()),
                  stored.temporary ? " while its session lasts" : "",
                  set_at ? "set at " + describe(set_at) : "Snowflake's default"));
  page.bullet(stored.fail_safe_days > 0
                  ? fmt("Fail-safe: {} more, through Snowflake's support", days(stored.fail_safe_days))
                  : "Fail-safe: none");
  page.heading("What its storage costs");
  const cost::Storage& storage = view.storage;
  page.bullet(fmt("{} ({} active, {} Time Travel, {} fail-safe), about {} a month",
                  cost::rounded_bytes(storage.total()), cost::rounded_bytes(storage.active),
                  cost::rounded_bytes(storage.time_travel), cost::rounded_bytes(storage.fail_safe),
                  cost::rounded_money(view.dollars())));
  if (stored.clone_of) page.bullet("A clone pays only for what has been rewritten since it was made.");
  if (!view.known.rows && !view.known.bytes)
    page.bullet(fmt("Its size is a guess. Set [sources.\"{}\"] rows or bytes", view.object.name.text()));
}

}  // namespace

void add_title(Page& page, const Object& subject) {
  page.title(fmt("The {} {}{}", catalog::to_string(subject.kind), subject.quoted(),
                 subject.defined ? ", defined at " + describe(subject.span) : ""));
}

std::string subject_text(const Analysis& analysis, const Object& subject, const Style& style) {
  Page page(Page::Markup::terminal, style, ShortNames(analysis, style));
  add_title(page, subject);
  if (subject.kind == Kind::task) {
    add_task(page, analysis, subject);
  } else if (subject.kind == Kind::stream) {
    add_stream(page, analysis, subject);
  } else if (const auto source = stored_index(analysis, subject)) {
    add_table(page, StoredView(analysis, *source));
  } else {
    page.paragraph(
        "The project does not store this table in Snowflake: it is external, dropped, or defined elsewhere.");
  }
  const std::string name = subject.name.text();
  bool any = false;
  for (const Finding& finding : analysis.findings) {
    if (finding.object != name || finding.rule == "task-could-be-dynamic-table") continue;
    if (!std::exchange(any, true)) page.heading("Findings");
    page.bullet(fmt("{}: {} [{}]", to_string(finding.severity), finding.message, finding.rule));
  }
  page.verbatim(closing_text(analysis, style));
  return page.text();
}

}  // namespace dtplan::render
