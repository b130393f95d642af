#pragma once

#include <span>
#include <string>

#include "settings/entry.h"
#include "settings/settings.h"

namespace dtplan::settings {

// Stores one entry. Throws Error for an unknown key or a wrong value. A caller that takes further keys for a table
// names them in `other_table_keys`, so that they are suggested too.
void apply(const Entry& entry, Settings& settings, std::span<const std::string> other_table_keys = {});

std::span<const std::string> section_names();

// The first of the sections "warehouses", "sources" and "tables" that accepts `key`. Empty if none does.
std::string_view section_with_key(std::string_view key);

// The object that an entry is about. [tables."marts.sales"] and [tables.marts.sales] name the same one.
Table table_named_by(const Entry& entry);

}  // namespace dtplan::settings
