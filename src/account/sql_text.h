#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/name.h"

// SQL that comes from the account, or goes to it.
namespace dtplan::account {

// A name as a statement must spell it, with reserved words quoted too.
std::string sql_name(const Name& name);
std::string sql_string(std::string_view text);

// `text` with the literals that follow AWS_SECRET_KEY =, PASSWORD = and the like replaced by stars.
std::string without_credentials(std::string_view text);

struct Token {
  enum class Kind { name, string, other };

  Kind kind = Kind::other;
  std::string_view text;  // a name has all its dotted parts; a string has its quotes
};

// Enough to compare two definitions, and to see what one mentions. Comments are left out.
std::vector<Token> tokens_of(std::string_view sql);

}  // namespace dtplan::account
