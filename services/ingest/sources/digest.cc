#include "services/ingest/sources/digest.h"

#include "absl/strings/str_cat.h"

// The newer interface loads providers at start and looks the algorithm up for each hash.
#define OPENSSL_API_COMPAT 10101
#include "openssl/sha.h"

namespace codelore::ingest {

ObjectId BlobIdOf(std::string_view bytes) {
  const std::string header = absl::StrCat("blob ", bytes.size());
  SHA_CTX context;
  SHA1_Init(&context);
  SHA1_Update(&context, header.c_str(), header.size() + 1);
  SHA1_Update(&context, bytes.data(), bytes.size());
  ObjectId id;
  SHA1_Final(reinterpret_cast<unsigned char*>(id.data()), &context);
  return id;
}

ObjectId ObjectIdFrom(std::string_view bytes) {
  ObjectId id{};
  if (bytes.size() == id.size()) bytes.copy(id.data(), id.size());
  return id;
}

Digest DigestOf(std::initializer_list<std::string_view> parts) {
  SHA256_CTX context;
  SHA256_Init(&context);
  for (const std::string_view part : parts) {
    const uint64_t size = part.size();
    SHA256_Update(&context, &size, sizeof size);
    SHA256_Update(&context, part.data(), part.size());
  }
  Digest digest;
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), &context);
  return digest;
}

std::string HexOf(const Digest& digest, size_t digits) {
  std::string hex;
  for (const uint64_t word : digest) absl::StrAppend(&hex, absl::Hex(word, absl::kZeroPad16));
  hex.resize(digits);
  return hex;
}

}  // namespace codelore::ingest
