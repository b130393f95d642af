#include "account/live/key_pair.h"

#include <openssl/evp.h>
#include <openssl/pem.h>
#include <openssl/x509.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "account/live/shared_library.h"
#include "base/error.h"
#include "base/text.h"

namespace dtplan::account {
namespace {

constexpr int lifetime_seconds = 300;

struct Crypto {
  SharedLibrary library{"DTPLAN_LIBCRYPTO",
                        {"libcrypto.so.3", "libcrypto.3.dylib"},
                        "signing in with a key pair needs OpenSSL 3; install it (libssl3 on Debian and Ubuntu)"};
  DTPLAN_LOAD(BIO_new_mem_buf);
  DTPLAN_LOAD(BIO_free);
  DTPLAN_LOAD(PEM_read_bio_PrivateKey);
  DTPLAN_LOAD(EVP_PKEY_free);
  DTPLAN_LOAD(EVP_PKEY_is_a);
  DTPLAN_LOAD(EVP_PKEY_get_bits);
  DTPLAN_LOAD(EVP_PKEY_get_size);
  DTPLAN_LOAD(i2d_PUBKEY);
  DTPLAN_LOAD(EVP_sha256);
  DTPLAN_LOAD(EVP_Digest);
  DTPLAN_LOAD(EVP_MD_CTX_new);
  DTPLAN_LOAD(EVP_MD_CTX_free);
  DTPLAN_LOAD(EVP_DigestSignInit);
  DTPLAN_LOAD(EVP_DigestSign);
  DTPLAN_LOAD(EVP_EncodeBlock);
};

const Crypto& crypto() {
  static const Crypto loaded;
  return loaded;
}

unsigned char* bytes_of(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }
const unsigned char* bytes_of(const std::string& text) { return reinterpret_cast<const unsigned char*>(text.data()); }

std::string base64(const std::string& bytes) {
  std::string text((bytes.size() + 2) / 3 * 4 + 1, '\0');
  const int length = crypto().EVP_EncodeBlock(bytes_of(text), bytes_of(bytes), static_cast<int>(bytes.size()));
  text.resize(static_cast<std::size_t>(length));
  return text;
}

std::string base64_url(const std::string& bytes) {
  std::string text = base64(bytes);
  std::ranges::replace(text, '+', '-');
  std::ranges::replace(text, '/', '_');
  std::erase(text, '=');
  return text;
}

// A key in a CI secret often has `\n` written out, or has lost its first and last lines.
std::string as_pem(std::string text, bool encrypted) {
  for (std::size_t at = text.find("\\n"); at != std::string::npos; at = text.find("\\n", at)) text.replace(at, 2, "\n");
  if (text.contains("-----BEGIN")) return text;
  return fmt("-----BEGIN {0}PRIVATE KEY-----\n{1}\n-----END {0}PRIVATE KEY-----\n", encrypted ? "ENCRYPTED " : "",
             trim(text));
}

// The account without its region and cloud, as Snowflake's drivers put it in a token.
std::string bare_account(const std::string& account) {
  return upper(account.substr(0, account.find(account.contains(".global") ? '-' : '.')));
}

}  // namespace

KeyPair::KeyPair(const std::string& pem, const std::string& passphrase, const std::string& shown) {
  const std::string text = as_pem(pem, !passphrase.empty());
  const bool encrypted = text.contains("ENCRYPTED");
  if (encrypted && passphrase.empty()) throw Error(fmt("{} is encrypted; set PRIVATE_KEY_PASSPHRASE", shown));

  BIO* input = crypto().BIO_new_mem_buf(text.data(), static_cast<int>(text.size()));
  std::string secret = passphrase;
  key_.reset(crypto().PEM_read_bio_PrivateKey(input, nullptr, nullptr, secret.data()), crypto().EVP_PKEY_free);
  crypto().BIO_free(input);
  if (!key_) {
    throw Error(
        fmt("{} {}", shown, encrypted ? "does not open with the passphrase" : "is not a private key in PEM form"));
  }
  if (crypto().EVP_PKEY_is_a(key_.get(), "RSA") != 1 || crypto().EVP_PKEY_get_bits(key_.get()) < 2048) {
    throw Error(fmt("{} is not an RSA key of 2048 bits or more", shown));
  }
}

std::string KeyPair::fingerprint() const {
  std::string public_key(static_cast<std::size_t>(std::max(0, crypto().i2d_PUBKEY(key_.get(), nullptr))), '\0');
  unsigned char* end = bytes_of(public_key);
  std::string digest(32, '\0');
  if (public_key.empty() || crypto().i2d_PUBKEY(key_.get(), &end) <= 0 ||
      crypto().EVP_Digest(public_key.data(), public_key.size(), bytes_of(digest), nullptr, crypto().EVP_sha256(),
                          nullptr) != 1) {
    throw Error("OpenSSL could not take the key's fingerprint");
  }
  return "SHA256:" + base64(digest);
}

std::string KeyPair::signature(const std::string& text) const {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(crypto().EVP_MD_CTX_new(), crypto().EVP_MD_CTX_free);
  auto length = static_cast<std::size_t>(crypto().EVP_PKEY_get_size(key_.get()));
  std::string result(length, '\0');
  if (!context ||
      crypto().EVP_DigestSignInit(context.get(), nullptr, crypto().EVP_sha256(), nullptr, key_.get()) != 1 ||
      crypto().EVP_DigestSign(context.get(), bytes_of(result), &length, bytes_of(text), text.size()) != 1) {
    throw Error("OpenSSL could not sign with the key");
  }
  result.resize(length);
  return result;
}

std::string KeyPair::token(const std::string& account, const std::string& user, calendar::Time now) const {
  const std::string subject = fmt("{}.{}", bare_account(account), upper(user));
  const auto issued = std::chrono::floor<std::chrono::seconds>(now).time_since_epoch().count();
  const nlohmann::json claims = {
      {"iss", subject + "." + fingerprint()}, {"sub", subject}, {"iat", issued}, {"exp", issued + lifetime_seconds}};
  const nlohmann::json header = {{"alg", "RS256"}, {"typ", "JWT"}};
  const std::string text = base64_url(header.dump()) + "." +
                           base64_url(claims.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
  return text + "." + base64_url(signature(text));
}

}  // namespace dtplan::account
