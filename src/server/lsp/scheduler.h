#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "server/lsp/folders.h"

namespace dtplan::server::lsp {

// Decides what is worked out when, so that the thread that reads messages never waits. One thread analyses whole
// folders and answers requests. In a large project, another meanwhile gives the edited file its diagnostics.
class Scheduler {
 public:
  Scheduler(analysis::Request request, const Client& client, const std::vector<std::string>& roots);
  ~Scheduler();  // first answers the pending requests

  void open(const std::string& path, Document document);
  // Also cancels all pending requests, and any analysis of the older text.
  void edit(const std::string& spelling, std::int64_t version, const Json& changes);
  void close(const std::string& path);
  void set_root(const std::string& root, bool is_open);
  void look_at_disk();

  // A request is answered after the diagnostics for earlier edits are sent, unless Folders::can_answer_at_once() holds.
  // With no feature, the answer is null.
  void ask(Json id, const Feature* feature, Json params);
  void cancel(const Json& id);

 private:
  using Clock = std::chrono::steady_clock;

  struct Job {
    Json id;
    const Feature* feature = nullptr;
    Json params;
  };

  // These four are called with the mutex held.
  void touch(Clock::duration delay);
  void drop_jobs(const std::function<bool(const Job&)>& is_dropped, Fault fault, std::string_view why);
  bool wait_for_work(std::unique_lock<std::mutex>& lock);
  const analysis::Neighbourhoods* large_project_of(const std::string& path) const;

  void analyse_folders();
  void refresh(const Desk& desk, std::uint64_t revision);
  void analyse_edits();

  const Client& client_;
  Folders folders_;  // only for the thread that analyses them

  std::mutex mutex_;
  std::condition_variable wake_;
  Desk desk_;
  std::uint64_t revision_ = 1;  // grows when the desk changes, or a disk change is reported
  std::uint64_t published_revision_ = 0;
  std::size_t published_changes_ = 0;
  Clock::time_point due_;  // when to check the desk and the disk next
  std::deque<std::shared_ptr<const Job>> jobs_;
  std::shared_ptr<const Job> running_;
  std::stop_source stop_;  // cancels the running analysis or request
  std::set<std::string> edited_;
  Folders::Neighbourhoods neighbourhoods_;
  Publisher publisher_;
  bool is_ending_ = false;

  std::jthread folders_thread_;
  std::jthread edits_thread_;
};

}  // namespace dtplan::server::lsp
