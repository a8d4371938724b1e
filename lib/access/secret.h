// The secrets of tokens: "clt_ID_RANDOM", with 12 and 48 hexadecimal digits.
//
// Only a digest is stored. With 192 random bits a secret needs no salt and no slow hash.
#ifndef CODELORE_LIB_ACCESS_SECRET_H_
#define CODELORE_LIB_ACCESS_SECRET_H_

#include <cstddef>
#include <string>
#include <string_view>

namespace codelore::access {

inline constexpr size_t kDigestBytes = 32;

// From the system's cryptographic generator.
std::string RandomHex(size_t digits);
std::string NewSecret();

// Empty unless `secret` has the form of one.
std::string_view IdOfSecret(std::string_view secret);

// SHA-256.
std::string Digest(std::string_view secret);
// Its time does not depend on where they differ.
bool SameDigest(std::string_view left, std::string_view right);

}  // namespace codelore::access

#endif  // CODELORE_LIB_ACCESS_SECRET_H_
