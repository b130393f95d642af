#include "server/lsp/scheduler.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/parallel.h"
#include "base/text.h"
#include "project/files/paths.h"

namespace dtplan::server::lsp {
namespace {

using namespace std::chrono_literals;

constexpr auto pause_in_typing = 150ms;  // a large project is analysed in full only after this pause
constexpr auto between_looks_at_disk = 500ms;
constexpr int idle_time_for_each_look = 50;  // so that watching takes a fiftieth of a core at most

void report_breakdown(const Client& client, const std::exception& error) {
  client.show(Client::Urgency::error, fmt("internal error, please report it: {}", error.what()));
}

}  // namespace

Scheduler::Scheduler(analysis::Request request, const Client& client, const std::vector<std::string>& roots)
    : client_(client),
      folders_(std::move(request), client, roots.empty() ? "" : roots.front()),
      desk_{.roots = {roots.begin(), roots.end()}},
      publisher_(client),
      folders_thread_([this] { with_deep_stack([this] { analyse_folders(); }); }),
      edits_thread_([this] { with_deep_stack([this] { analyse_edits(); }); }) {}

Scheduler::~Scheduler() {
  const std::scoped_lock lock(mutex_);
  is_ending_ = true;
  wake_.notify_all();
}

void Scheduler::touch(Clock::duration delay) {
  ++revision_;
  due_ = Clock::now() + delay;
  wake_.notify_all();
}

void Scheduler::drop_jobs(const std::function<bool(const Job&)>& is_dropped, Fault fault, std::string_view why) {
  std::erase_if(jobs_, [&](const auto& job) {
    if (!job->feature || !is_dropped(*job)) return false;
    client_.send(error_response(job->id, fault, why));
    if (job == running_) stop_.request_stop();
    return true;
  });
}

void Scheduler::open(const std::string& path, Document document) {
  const std::scoped_lock lock(mutex_);
  publisher_.forget(desk_.open(path, std::move(document)));
  touch({});
}

void Scheduler::edit(const std::string& spelling, std::int64_t version, const Json& changes) {
  const std::scoped_lock lock(mutex_);
  const std::string path = desk_.path_for(spelling);
  const auto open = desk_.documents.find(path);
  if (open == desk_.documents.end()) throw Error(fmt("{} was changed before it was opened", path));
  open->second.text = changed(open->second.text, changes);
  open->second.version = version;
  publisher_.forget(path);
  drop_jobs([](const Job&) { return true; }, Fault::content_modified, "the text has changed since");
  stop_.request_stop();
  const bool is_large = large_project_of(path) != nullptr;
  if (is_large) edited_.insert(path);
  touch(is_large ? pause_in_typing : 0ms);
}

void Scheduler::close(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  desk_.close(path);
  touch({});
}

void Scheduler::set_root(const std::string& root, bool is_open) {
  const std::scoped_lock lock(mutex_);
  if (is_open) desk_.roots.insert(root);
  if (!is_open) desk_.roots.erase(root);
  touch({});
}

void Scheduler::look_at_disk() {
  const std::scoped_lock lock(mutex_);
  touch({});
}

void Scheduler::ask(Json id, const Feature* feature, Json params) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::make_shared<const Job>(std::move(id), feature, std::move(params)));
  wake_.notify_all();
}

void Scheduler::cancel(const Json& id) {
  const std::scoped_lock lock(mutex_);
  drop_jobs([&](const Job& job) { return job.id == id; }, Fault::cancelled, "the request was cancelled");
}

const analysis::Neighbourhoods* Scheduler::large_project_of(const std::string& path) const {
  for (const auto& [root, neighbourhoods] : neighbourhoods_ | std::views::reverse) {
    if (project::is_within(path, root)) return neighbourhoods.get();
  }
  return nullptr;
}

bool Scheduler::wait_for_work(std::unique_lock<std::mutex>& lock) {
  while (jobs_.empty() && !is_ending_ && Clock::now() < due_) wake_.wait_until(lock, due_);
  return !is_ending_ || !jobs_.empty() || published_revision_ != revision_;
}

void Scheduler::refresh(const Desk& desk, std::uint64_t revision) {
  const auto start = Clock::now();
  const std::size_t changes = folders_.changes();
  folders_.refresh(desk);
  const Clock::duration look = folders_.changes() == changes ? Clock::now() - start : 0ms;

  Folders::Neighbourhoods neighbourhoods = folders_.neighbourhoods();
  const bool has_changed = folders_.changes() != published_changes_;
  std::optional<Publisher::Messages> messages;
  if (has_changed || revision != published_revision_)
    messages = Publisher::messages_for(folders_.diagnostics(desk), desk.documents);

  const std::scoped_lock lock(mutex_);
  neighbourhoods_.swap(neighbourhoods);  // the old ones are freed after the lock
  if (revision != revision_) return;
  due_ = Clock::now() + std::max<Clock::duration>(between_looks_at_disk, look * idle_time_for_each_look);
  published_revision_ = revision;
  published_changes_ = folders_.changes();
  if (messages) publisher_.publish_all(std::move(*messages), desk.documents);
  if (has_changed && client_.can({"workspace", "codeLens", "refreshSupport"}))
    client_.ask("workspace/codeLens/refresh", {});
}

void Scheduler::analyse_folders() {
  for (std::unique_lock lock(mutex_); wait_for_work(lock);) {
    const std::shared_ptr<const Job> job = running_ = jobs_.empty() ? nullptr : jobs_.front();
    const Desk desk = desk_;
    const std::uint64_t revision = revision_;
    const Cancellable scope((stop_ = std::stop_source()).get_token());
    lock.unlock();

    Json answer;
    try {
      folders_.keep_working_folder();
      const Feature* feature = job ? job->feature : nullptr;
      if (!feature || !folders_.can_answer_at_once(*feature, job->params, desk)) refresh(desk, revision);
      if (job)
        answer = response(job->id, [&] { return feature ? folders_.answer(*feature, job->params, desk) : Json(); });
    } catch (const Cancelled&) {
      answer = {};
    } catch (const std::exception& error) {
      if (folders_.keep_working_folder()) {  // the folder was deleted during the analysis, so start again
        lock.lock();
        continue;
      }
      report_breakdown(client_, error);
      if (job) answer = error_response(job->id, Fault::internal, error.what());
      const std::scoped_lock waiting(mutex_);
      published_revision_ = revision;
      if (revision == revision_) due_ = Clock::now() + 1h;  // do not retry until the next message, or for an hour
    }

    lock.lock();
    if (!answer.is_null() && std::erase(jobs_, job) > 0) client_.send(answer);
  }
}

void Scheduler::analyse_edits() {
  for (std::unique_lock lock(mutex_);;) {
    wake_.wait(lock, [&] { return is_ending_ || !edited_.empty(); });
    if (is_ending_) return;
    const std::string path = edited_.extract(edited_.begin()).value();
    const analysis::Neighbourhoods* project = large_project_of(path);
    if (!project || !desk_.documents.contains(path) || published_revision_ == revision_) continue;
    Folders::Neighbourhoods kept = neighbourhoods_;
    const Documents documents = desk_.documents;
    const std::uint64_t revision = revision_;
    lock.unlock();

    try {
      if (const auto early = project->after_edit(path, texts_of(documents))) {
        Places places(documents);
        Diagnostics diagnostics;
        add_diagnostics(early->findings, client_, places, diagnostics, path);
        Publisher::Messages messages = Publisher::messages_for(std::move(diagnostics), {*documents.find(path)});
        const std::scoped_lock publishing(mutex_);
        const auto open = desk_.documents.find(path);
        const bool is_current = open != desk_.documents.end() && open->second.text == documents.at(path).text;
        if (is_current && published_revision_ < revision) publisher_.publish_one(path, std::move(messages.at(path)));
      }
    } catch (const std::filesystem::filesystem_error&) {
      look_at_disk();  // the folder was deleted; the other thread deals with that
    } catch (const std::exception& error) {
      report_breakdown(client_, error);
    }
    kept.clear();
    lock.lock();
  }
}

}  // namespace dtplan::server::lsp
