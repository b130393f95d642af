#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/pipeline.h"
#include "settings/settings.h"

namespace dtplan::cost {

// Finds the objects of one kind that settings name: by any unambiguous tail, in any letter case.
class NameIndex {
 public:
  static NameIndex of_tables(const model::Pipeline& pipeline);
  static NameIndex of_sources(const model::Pipeline& pipeline);
  static NameIndex of_tasks(const model::Pipeline& pipeline);
  static NameIndex of_warehouses(const model::Pipeline& pipeline);

  // More than one only where the pipeline lists the same object more than once. Throws Error, with the setting's place
  // and the names that would do, for an ambiguous name, and for an unknown one unless `allow_unmatched`.
  std::vector<std::size_t> find(const settings::Placed<Name>& typed, std::string_view project = {},
                                bool allow_unmatched = false) const;

  // The object behind a full name from the account, of which the project may know only a tail. None if that is unclear.
  std::vector<std::size_t> find_deployed(const Name& name, std::string_view project) const;

 private:
  struct Object {
    Name name;
    std::string project;
    std::size_t index = 0;
  };

  explicit NameIndex(std::string_view noun) : noun_(noun) {}
  void add(Object object);
  [[noreturn]] void refuse_unknown(const settings::Placed<Name>& typed) const;

  std::string_view noun_;
  std::vector<Object> objects_;
  std::unordered_map<std::string, std::vector<std::size_t>> by_last_part_;
};

}  // namespace dtplan::cost
