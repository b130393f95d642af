#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "project/sql_text.h"

namespace dtplan::project {

// The models and sources that `ref` and `source` can name in one dbt project. Each relation is a name as SQL spells it.
struct ModelNames {
  struct Model {
    std::string name;
    std::string materialized;
    const SourceFile* file = nullptr;
    bool is_default = false;  // enabled, and the latest version
    std::string relation;
    std::string query;                    // only of an ephemeral model, which has no script
    std::vector<std::size_t> ephemerals;  // the models that `query` reads as CTEs
  };

  std::vector<Model> models;
  std::map<std::pair<std::string, std::string>, std::string> sources;
};

// The settings that change how dbt runs a model, but do not show in its CREATE statement.
struct ModelConfig {
  std::string name;
  std::string materialized;
  bool full_refresh = false;
  bool create_or_alter = false;   // the flag snowflake_dynamic_table_create_or_alter
  std::optional<bool> transient;  // null unless the model's config sets it
  std::string cluster_by;
  std::string table_tag;
  Label on_configuration_change;  // these two in lower case, and empty when unset
  Label on_schema_change;
  // The columns of an enforced contract. Empty for a dynamic table, and when later runs may use a different query.
  std::vector<ColumnText> contract;
  std::shared_ptr<const ModelNames> names;
};

}  // namespace dtplan::project
