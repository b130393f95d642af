#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "project/terraform/resource.h"

// The SQL that the provider runs for a resource.
namespace dtplan::project::terraform {

// The provider quotes every name, so letter case counts whether or not the user wrote quotes.
std::string exact_name(std::string_view text);

bool is_set(const Argument& argument);
bool is_true(const Argument& argument);
std::string text_of(const Resource& block, std::string_view key);   // empty when it is not set
std::string names_of(const Resource& block, std::string_view key);  // of a list, with commas between them

class Writer {
 public:
  explicit Writer(const Resource& resource)
      : resource_(resource), script_{.file = resource.span.file, .deployment = Deployment::terraform} {}

  Script take() && { return std::move(script_); }

  // relations.cpp
  void dynamic_table();
  void view();
  void table();
  void constraint();
  void mask();
  void container();

  // routines.cpp
  void routine();
  void policy();
  void execute();

  // pipelines.cpp
  void warehouse();
  void stream();
  void task();
  void pipe();

 private:
  using Spelling = std::string (*)(std::string_view);

  void write(std::string_view sql, Span origin) { script_.sql.append_generated(sql, origin); }
  void finish() { write(";\n", resource_.span); }
  bool flag(std::string_view key) const { return is_true(resource_.argument(key)); }

  static MappedText mapped(const Argument& argument);
  std::string create(std::string_view kind);  // returns the name
  void option(std::string_view key, Spelling written = nullptr);
  void parameter(std::string_view key, Spelling written = nullptr);  // as `option`, but skips a value unknown in a plan
  void unknown(const Argument& argument, std::string_view key);
  void body(std::string_view key);

  void table_policies();
  void task_interval(std::string_view key);
  void task_parameters();

  const Resource& resource_;
  Script script_;
};

}  // namespace dtplan::project::terraform
