#include "lib/access/secret.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <algorithm>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace codelore::access {
namespace {

constexpr std::string_view kPrefix = "clt_";
constexpr size_t kIdDigits = 12;
constexpr size_t kRandomDigits = 48;

unsigned char* Bytes(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

}  // namespace

std::string RandomHex(size_t digits) {
  std::string bytes((digits + 1) / 2, '\0');
  CHECK(RAND_bytes(Bytes(bytes), static_cast<int>(bytes.size())) == 1) << "no source of randomness";
  return absl::BytesToHexString(bytes).substr(0, digits);
}

std::string NewSecret() {
  return absl::StrCat(kPrefix, RandomHex(kIdDigits), "_", RandomHex(kRandomDigits));
}

std::string_view IdOfSecret(std::string_view secret) {
  if (!secret.starts_with(kPrefix) ||
      secret.size() != kPrefix.size() + kIdDigits + 1 + kRandomDigits) {
    return "";
  }
  const std::string_view id = secret.substr(kPrefix.size(), kIdDigits);
  return std::ranges::all_of(id, absl::ascii_isxdigit) ? id : "";
}

std::string Digest(std::string_view secret) {
  std::string digest(kDigestBytes, '\0');
  SHA256(reinterpret_cast<const unsigned char*>(secret.data()), secret.size(), Bytes(digest));
  return digest;
}

bool SameDigest(std::string_view left, std::string_view right) {
  return left.size() == kDigestBytes && right.size() == kDigestBytes &&
         CRYPTO_memcmp(left.data(), right.data(), kDigestBytes) == 0;
}

}  // namespace codelore::access
