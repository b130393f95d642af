#pragma once

#include <memory>
#include <string>

#include "calendar/time.h"

struct evp_pkey_st;

namespace dtplan::account {

// A user's RSA key, and the JSON Web Tokens that it signs for Snowflake.
class KeyPair {
 public:
  // `shown` says in messages where the key came from. Throws Error.
  KeyPair(const std::string& pem, const std::string& passphrase, const std::string& shown);

  std::string token(const std::string& account, const std::string& user, calendar::Time now) const;

 private:
  std::string fingerprint() const;
  std::string signature(const std::string& text) const;

  std::shared_ptr<evp_pkey_st> key_;
};

}  // namespace dtplan::account
