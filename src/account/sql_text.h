#pragma once

#include <string>
#include <string_view>

#include "base/name.h"

// Spelling names and values in SQL that goes to the account.
namespace dtplan::account {

// A name as a statement must spell it, with reserved words quoted too.
std::string sql_name(const Name& name);
std::string sql_string(std::string_view text);

}  // namespace dtplan::account
