// The cryptographic hashes that name files, snapshots and repositories.
#ifndef CODELORE_SERVICES_INGEST_SOURCES_DIGEST_H_
#define CODELORE_SERVICES_INGEST_SOURCES_DIGEST_H_

#include <array>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

namespace codelore::ingest {

// What git calls a blob, tree or commit. All zeros stands for none.
using ObjectId = std::array<char, 20>;

ObjectId BlobIdOf(std::string_view bytes);

inline std::string_view BytesOf(const ObjectId& id) { return {id.data(), id.size()}; }

// None, unless `bytes` has the right length.
ObjectId ObjectIdFrom(std::string_view bytes);

using Digest = std::array<uint64_t, 4>;

// SHA-256 of the parts, each with its length.
Digest DigestOf(std::initializer_list<std::string_view> parts);

// The first `digits` hexadecimal digits, at most 64.
std::string HexOf(const Digest& digest, size_t digits);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_SOURCES_DIGEST_H_
