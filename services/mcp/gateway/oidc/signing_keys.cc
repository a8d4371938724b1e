#include "services/mcp/gateway/oidc/signing_keys.h"

#include <algorithm>
#include <array>
#include <exception>
#include <system_error>
#include <utility>

#include "absl/strings/escaping.h"
#include "nlohmann/json.hpp"

#define JWT_DISABLE_PICOJSON
#include "jwt-cpp/jwt.h"

namespace codelore::mcp {
namespace {

using Verify = decltype(SigningKey::verify);

constexpr size_t kMinModulusBytes = 2048 / 8;
constexpr size_t kMaxKeys = 200;

template <typename Signer>
Verify Load(const std::string& pem) {
  return [signer = Signer(pem)](const std::string& data, const std::string& signature) {
    std::error_code error;
    signer.verify(data, signature, error);
    ERR_clear_error();  // Or TLS would later find it on this thread.
    return !error;
  };
}

struct Algorithm {
  std::string_view name;
  // Empty for RSA.
  std::string_view curve;
  Verify (*load)(const std::string& pem);
};

constexpr auto kAlgorithms = std::to_array<Algorithm>({
    {"RS256", "", Load<jwt::algorithm::rs256>},
    {"RS384", "", Load<jwt::algorithm::rs384>},
    {"RS512", "", Load<jwt::algorithm::rs512>},
    {"PS256", "", Load<jwt::algorithm::ps256>},
    {"PS384", "", Load<jwt::algorithm::ps384>},
    {"PS512", "", Load<jwt::algorithm::ps512>},
    {"ES256", "P-256", Load<jwt::algorithm::es256>},
    {"ES384", "P-384", Load<jwt::algorithm::es384>},
    {"ES512", "P-521", Load<jwt::algorithm::es512>},
});

bool Fits(const Json& key, const Algorithm& algorithm) {
  if (key.contains("use") && StringMember(key, "use") != "sig") return false;
  if (key.contains("alg") && StringMember(key, "alg") != algorithm.name) return false;
  if (!algorithm.curve.empty()) {
    return StringMember(key, "kty") == "EC" && StringMember(key, "crv") == algorithm.curve;
  }
  std::string modulus;
  return StringMember(key, "kty") == "RSA" &&
         absl::WebSafeBase64Unescape(StringMember(key, "n"), &modulus) &&
         modulus.size() >= kMinModulusBytes;
}

// Null if the key is damaged.
Verify LoadKey(const Json& key, const Algorithm& algorithm) {
  try {
    return algorithm.load(
        algorithm.curve.empty()
            ? jwt::helper::create_public_key_from_rsa_components(StringMember(key, "n"),
                                                                 StringMember(key, "e"))
            : jwt::helper::create_public_key_from_ec_components(
                  std::string(algorithm.curve), StringMember(key, "x"), StringMember(key, "y")));
  } catch (const std::exception&) {
    ERR_clear_error();
    return nullptr;
  }
}

}  // namespace

bool IsKnownAlgorithm(std::string_view name) {
  return std::ranges::count(kAlgorithms, name, &Algorithm::name) > 0;
}

std::vector<SigningKey> ReadSigningKeys(const Json& key_set,
                                        const std::vector<std::string>& algorithms) {
  std::vector<SigningKey> keys;
  const auto listed = key_set.find("keys");
  if (listed == key_set.end() || !listed->is_array()) return keys;
  for (const Json& key : *listed) {
    for (const Algorithm& algorithm : kAlgorithms) {
      if (std::ranges::count(algorithms, algorithm.name) == 0 || !Fits(key, algorithm)) continue;
      Verify verify = LoadKey(key, algorithm);
      if (verify == nullptr) continue;
      keys.push_back({StringMember(key, "kid"), std::string(algorithm.name), std::move(verify)});
    }
    if (keys.size() >= kMaxKeys) break;
  }
  return keys;
}

std::string StringMember(const Json& object, const std::string& name) {
  const auto found = object.find(name);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

}  // namespace codelore::mcp
