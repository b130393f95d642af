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

// "warehouses", "sources" or "tables", whichever first has the key; else empty.
std::string_view section_with_key(std::string_view key);

// The object between an entry's section and its key, whether its name was quoted as one part or not.
Table table_named_by(const Entry& entry);

}  // namespace dtplan::settings
