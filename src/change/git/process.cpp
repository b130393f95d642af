#include "change/git/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <system_error>
#include <utility>

#include "base/error.h"
#include "base/text.h"

namespace dtplan::change {
namespace {

constexpr std::size_t chunk_bytes = 65536;

std::vector<std::string> git_environment() {
  std::vector<std::string> variables = {"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_NO_LAZY_FETCH=1",
                                        "GIT_ALLOW_PROTOCOL="};
  const std::size_t ours = variables.size();
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view variable = *entry;
    const auto name = variable.substr(0, variable.find('=') + 1);
    // A hook is given GIT_DIR alone, which would make any folder the top of the work tree.
    bool left_out = name == "GIT_DIR=" && !std::getenv("GIT_WORK_TREE");
    for (std::size_t i = 0; i < ours; ++i) left_out |= variables[i].starts_with(name);
    if (!left_out) variables.emplace_back(variable);
  }
  return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string read_up_to(std::FILE* file, std::size_t count) {
  std::string bytes(count, '\0');
  bytes.resize(std::fread(bytes.data(), 1, count, file));
  return bytes;
}

[[noreturn]] void fail(int cause) {
  throw Error(fmt("cannot run git: {}; install it, or give a folder as BASE", std::generic_category().message(cause)));
}

}  // namespace

GitProcess::GitProcess(const std::string& folder, std::vector<std::string> arguments) {
  // A socket, since writing to a pipe whose reader has died would end this process.
  std::array<int, 2> input{};
  std::array<int, 2> output{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input.data()) != 0 || ::pipe2(output.data(), O_CLOEXEC) != 0)
    fail(errno);
  errors_ = std::tmpfile();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input[0], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
  if (errors_) posix_spawn_file_actions_adddup2(&actions, ::fileno(errors_), STDERR_FILENO);
  arguments.insert(arguments.begin(), {"git", "-C", folder});
  std::vector<std::string> environment = git_environment();
  const int cause =
      ::posix_spawnp(&id_, "git", &actions, nullptr, pointers_to(arguments).data(), pointers_to(environment).data());
  posix_spawn_file_actions_destroy(&actions);
  ::close(input[0]);
  ::close(output[1]);
  if (cause != 0) fail(cause);
  input_ = input[1];
  output_ = ::fdopen(output[0], "rb");
  if (!output_) fail(errno);
}

GitProcess::~GitProcess() {
  finish();
  if (errors_) std::fclose(errors_);
}

void GitProcess::send(std::string_view text) const { ::send(input_, text.data(), text.size(), MSG_NOSIGNAL); }

std::optional<std::string> GitProcess::line() {
  std::string text;
  for (int c = output_ ? std::fgetc(output_) : EOF; c != '\n'; c = std::fgetc(output_)) {
    if (c == EOF) return std::nullopt;
    text += static_cast<char>(c);
  }
  return text;
}

std::string GitProcess::bytes(std::size_t count) { return read_up_to(output_, count); }

bool GitProcess::finish() {
  if (output_) {
    ::close(std::exchange(input_, -1));
    std::fclose(std::exchange(output_, nullptr));
    while (::waitpid(id_, &status_, 0) < 0 && errno == EINTR) {
    }
  }
  return status_ == 0;
}

std::string GitProcess::complaint() {
  finish();
  if (!errors_ || std::fseek(errors_, 0, SEEK_SET) != 0) return {};
  return std::string(trim(read_up_to(errors_, chunk_bytes)));
}

GitResult git(const std::string& folder, std::vector<std::string> arguments) {
  GitProcess process(folder, std::move(arguments));
  std::string output;
  for (std::string chunk; !(chunk = process.bytes(chunk_bytes)).empty();) output += chunk;
  if (output.ends_with('\n')) output.pop_back();
  return {.succeeded = process.finish(), .output = std::move(output), .complaint = process.complaint()};
}

}  // namespace dtplan::change
