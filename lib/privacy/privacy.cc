#include "lib/privacy/privacy.h"

#include <array>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "lib/rpc/rights.h"
#include "lib/status/macros.h"

// The newer interface loads providers at start and looks the algorithm up for each hash.
#define OPENSSL_API_COMPAT 10101
#include "openssl/sha.h"

namespace codelore::privacy {
namespace {

// A private id is "p", the owner's digits, and the content's. A shared one is hexadecimal.
constexpr size_t kOwnerDigits = 16;
constexpr size_t kContentDigits = 24;
constexpr std::string_view kPrivateRefs = "checkouts/private-";

std::string OwnerDigits(std::string_view principal) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, principal.data(), principal.size());
  std::array<char, SHA256_DIGEST_LENGTH> digest;
  SHA256_Final(reinterpret_cast<unsigned char*>(digest.data()), &context);
  return absl::BytesToHexString({digest.data(), kOwnerDigits / 2});
}

}  // namespace

std::string PrivateId(std::string_view principal, std::string_view snapshot) {
  return absl::StrCat("p", OwnerDigits(principal), snapshot.substr(0, kContentDigits));
}

bool IsPrivate(std::string_view snapshot) {
  return snapshot.size() == 1 + kOwnerDigits + kContentDigits && snapshot.starts_with('p');
}

bool MaySee(const v1::Rights& rights, std::string_view snapshot) {
  if (!IsPrivate(snapshot)) return true;
  return !rights.principal().empty() &&
         snapshot.substr(1, kOwnerDigits) == OwnerDigits(rights.principal());
}

absl::Status CheckSnapshot(const v1::Rights& rights, std::string_view snapshot) {
  if (MaySee(rights, snapshot)) return absl::OkStatus();
  return absl::NotFoundError("that snapshot is not stored, or no longer");
}

absl::Status CheckRead(const v1::RequestContext& context, std::string_view snapshot) {
  RETURN_IF_ERROR(rpc::CheckAccess(context, v1::ACCESS_READ));
  return CheckSnapshot(context.rights(), snapshot);
}

std::string PrivateRefPrefix(std::string_view principal) {
  return absl::StrCat(kPrivateRefs, OwnerDigits(principal), "/");
}

bool MaySeeRef(const v1::Rights& rights, std::string_view ref) {
  return !ref.starts_with(kPrivateRefs) || ref.starts_with(PrivateRefPrefix(rights.principal()));
}

}  // namespace codelore::privacy
