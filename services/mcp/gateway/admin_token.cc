#include "services/mcp/gateway/admin_token.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "lib/access/secret.h"
#include "lib/status/macros.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxBytes = 4096;

absl::Status Failure(std::string_view verb, const std::filesystem::path& file) {
  const int error = errno;
  return absl::ErrnoToStatus(error,
                             absl::StrCat("cannot ", verb, " the admin token ", file.native()));
}

// It appears whole or not at all, and never replaces one that another process has made.
absl::Status Create(const std::filesystem::path& file) {
  std::string partial = file.native() + ".XXXXXX";
  const int descriptor = mkostemp(partial.data(), O_CLOEXEC);
  if (descriptor < 0) return Failure("create", file);
  const absl::Cleanup tidy = [&] {
    close(descriptor);
    unlink(partial.c_str());
  };
  const std::string line = NewSecret() + "\n";
  errno = ENOSPC;  // A short write sets none.
  if (std::cmp_not_equal(write(descriptor, line.data(), line.size()), line.size()) ||
      fsync(descriptor) != 0 || (link(partial.c_str(), file.c_str()) != 0 && errno != EEXIST)) {
    return Failure("create", file);
  }
  return absl::OkStatus();
}

}  // namespace

std::string NewSecret() { return access::NewSecret(); }

absl::StatusOr<std::string> ReadAdminToken(const std::filesystem::path& file) {
  const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return Failure("read", file);
  const absl::Cleanup tidy = [descriptor] { close(descriptor); };
  std::string text(kMaxBytes + 1, '\0');
  const ssize_t size = read(descriptor, text.data(), text.size());
  if (size < 0) return Failure("read", file);
  text.resize(size);
  const bool too_long = text.size() > kMaxBytes;
  absl::StripAsciiWhitespace(&text);
  if (text.empty() || too_long) {
    return absl::InvalidArgumentError(absl::StrCat("the admin token ", file.native(), " is ",
                                                   too_long ? "over 4,096 bytes long" : "empty"));
  }
  return text;
}

absl::StatusOr<std::string> ReadOrCreateAdminToken(const std::filesystem::path& file) {
  absl::StatusOr<std::string> token = ReadAdminToken(file);
  if (!absl::IsNotFound(token.status())) return token;
  RETURN_IF_ERROR(Create(file));
  return ReadAdminToken(file);
}

}  // namespace codelore::mcp
