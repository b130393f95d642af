#pragma once

#include <mutex>
#include <set>

#include "analysis/live/follower.h"

namespace dtplan::server::mcp {

// Reads the project in one folder so that an agent's SQL cannot pull in secrets or files from outside it. It affects
// the whole process: it changes the working directory and clears the environment.
class Sandbox {
 public:
  explicit Sandbox(const analysis::Request& request);
  Sandbox(const Sandbox&) = delete;
  Sandbox(Sandbox&&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  Sandbox& operator=(Sandbox&&) = delete;
  ~Sandbox() = default;

  const std::string& folder() const { return root_; }

  // The analysis of the files as they are now, valid until the next call. Throws Error if the files or the settings
  // cannot be read.
  const analysis::Analysis& current();

  // Lines that say what the last analysis skipped. Usually empty.
  const std::string& caveats() const { return caveats_; }

  // The path relative to the project's folder. Throws Error unless it exists and is inside that folder.
  std::string path_inside(const std::string& given) const;

  // The same for a file whose text an agent wants to try, which need not exist. Throws Error if it is not allowed.
  std::string file_to_try(const std::string& given) const;

 private:
  analysis::Request confine(analysis::Request request);
  bool holds(const std::string& path) const;
  bool is_in_use(const std::string& input);
  bool allows_include(const std::string& path);
  void refuse_outside_settings() const;

  std::string start_;  // the folder that the user named, or is in
  std::string root_;   // the root of the project that contains `start_`
  bool is_config_named_;
  std::mutex mutex_;
  std::set<std::string> links_out_;
  std::set<std::string> used_;  // the included files and tfvars values that the saved project uses
  bool is_reading_saved_ = false;
  std::string caveats_;
  analysis::Request request_;
  analysis::Follower follower_;
};

}  // namespace dtplan::server::mcp
