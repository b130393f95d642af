#include "os/process.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <future>
#include <iterator>
#include <mutex>
#include <ranges>

#define BOOST_PROCESS_USE_STD_FS  // Boost.Filesystem would have to be linked
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/environment.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/io.hpp>
#include <boost/process/v1/search_path.hpp>

namespace dtplan::os {
namespace {

namespace bp = boost::process::v1;

using Environment = decltype(Command::variables);

Environment current_environment() {
  Environment variables;
  for (const auto& variable : boost::this_process::environment()) variables[variable.get_name()] = variable.to_string();
  return variables;
}

std::optional<Environment>& kept_environment() {
  static std::optional<Environment> kept;
  return kept;
}

// A relative folder in PATH would let the project that is being read supply the program.
std::string find_program(const std::string& name, const std::string& path) {
  std::vector<std::filesystem::path> folders;
  for (const auto folder : std::views::split(path, ':')) {
    if (!folder.empty() && folder.front() == '/') folders.emplace_back(folder.begin(), folder.end());
  }
  return bp::search_path(name, folders).string();
}

}  // namespace

struct Process::State {
  bp::ipstream output;
  bp::ipstream error_output;
  std::shared_future<std::string> errors;  // read meanwhile, since a full pipe would stall the program
  bp::pipe input;
  bp::pipe spare_reader{-1, -1};  // keeps `input` open for reading, so that a write never raises SIGPIPE
  bp::child child;
  std::string failure;
};

Process::Process(const Command& command) {
  // Any child would inherit the new pipes until they get FD_CLOEXEC below, so only one program may start at a time.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  state_ = std::make_unique<State>();
  State& state = *state_;
  const auto& kept = kept_environment();
  Environment environment = command.variables;
  environment.merge(kept ? Environment(*kept) : current_environment());
  const std::string program = find_program(command.program, environment["PATH"].value_or("/usr/bin:/bin"));
  if (program.empty()) {
    state.failure = command.program + " is not installed, or not on PATH";
    return;
  }
  state.spare_reader.assign_source(::fcntl(state.input.native_source(), F_DUPFD_CLOEXEC, 0));
  // Build the environment by hand: Boost's own way first reads this process's, which is null once it has been cleared.
  std::vector<std::string> assignments;
  for (const auto& [name, value] : environment) {
    if (value) assignments.push_back(name + '=' + *value);
  }
  std::vector<char*> pointers(assignments.size() + 1);
  std::ranges::transform(assignments, pointers.begin(), [](std::string& text) { return text.data(); });
  const auto give_environment = [&](auto& launch) { launch.env = pointers.data(); };
  std::error_code cause;
  state.child =
      bp::child(bp::exe = program, bp::args = command.arguments, bp::extend::on_setup(give_environment),
                (bp::std_in < state.input), (bp::std_out > state.output), (bp::std_err > state.error_output), cause);
  // Later children must not inherit these pipes. If one held this child's input open, this child would never end.
  for (const int end :
       {state.input.native_sink(), state.output.pipe().native_source(), state.error_output.pipe().native_source()})
    ::fcntl(end, F_SETFD, FD_CLOEXEC);
  if (cause) {
    state.failure = program + " cannot be started: " + cause.message();
    return;
  }
  state.errors = std::async(std::launch::async,
                            [&state] { return std::string(std::istreambuf_iterator<char>(state.error_output), {}); });
}

Process::~Process() = default;

bool Process::has_started() const { return state_->failure.empty(); }

void Process::send(std::string_view line) {
  if (output() && state_->input.is_open()) state_->input.write(line.data(), static_cast<int>(line.size()));
}

std::istream& Process::output() {
  if (!has_started()) state_->output.setstate(std::ios::failbit);
  return state_->output;
}

Process::Exit Process::wait() {
  if (!has_started()) return {.errors = state_->failure};
  state_->input.close();
  std::error_code cause;
  state_->child.wait(cause);
  return {.succeeded = !cause && state_->child.exit_code() == 0, .errors = state_->errors.get()};
}

void keep_environment_for_programs() { kept_environment() = current_environment(); }

}  // namespace dtplan::os
