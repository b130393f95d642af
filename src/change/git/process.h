#pragma once

#include <sys/types.h>

#include <cstdio>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtplan::change {

// A running git command, started with no shell. It takes no lock and fetches nothing.
class GitProcess {
 public:
  GitProcess(const std::string& folder, std::vector<std::string> arguments);  // throws Error when git cannot be run
  ~GitProcess();
  GitProcess(const GitProcess&) = delete;
  GitProcess& operator=(const GitProcess&) = delete;

  void send(std::string_view text) const;
  std::optional<std::string> line();
  std::string bytes(std::size_t count);  // fewer at the end of the output

  bool finish();            // whether it succeeded
  std::string complaint();  // what it wrote to standard error

 private:
  pid_t id_ = 0;
  int status_ = 0;
  int input_ = -1;
  std::FILE* output_ = nullptr;
  std::FILE* errors_ = nullptr;
};

struct GitResult {
  bool succeeded = false;
  std::string output;  // without its last line end
  std::string complaint;
};

GitResult git(const std::string& folder, std::vector<std::string> arguments);

}  // namespace dtplan::change
