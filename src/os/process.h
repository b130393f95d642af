#pragma once

#include <istream>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace dtplan::os {

struct Command {
  std::string program;  // looked for in the absolute folders of PATH
  std::vector<std::string> arguments;
  std::map<std::string, std::optional<std::string>> variables;  // to set, or with null to remove
};

// A running program, started with no shell. It is killed if it still runs when this is destroyed.
class Process {
 public:
  struct Exit {
    bool succeeded = false;
    std::string errors;  // what it wrote to standard error, or why it could not be started
  };

  explicit Process(const Command& command);
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  bool has_started() const;
  void send(std::string_view line);
  std::istream& output();
  Exit wait();  // call it after reading the output to its end

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// Programs that are started later get the environment as it is now, even if this process then clears its own.
void keep_environment_for_programs();

}  // namespace dtplan::os
