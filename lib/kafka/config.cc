#include <cerrno>
#include <fstream>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/decode.h"
#include "lib/hash/hash.h"
#include "lib/kafka/kafka.h"

namespace codelore::kafka {

constexpr size_t kMaxFileBytes = 1 << 20;

absl::StatusOr<Properties> ReadProperties(const std::filesystem::path& file) {
  std::ifstream input(file, std::ios::binary);
  std::string bytes(kMaxFileBytes + 1, '\0');
  if (input) bytes.resize(input.read(bytes.data(), std::ssize(bytes)).gcount());
  if (!input.is_open() || input.bad()) {
    return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", file.string()));
  }
  const std::optional<std::string> text = DecodeText(bytes);
  if (!text || bytes.size() > kMaxFileBytes) {
    return absl::InvalidArgumentError(file.string() + " is not a text of at most 1 MiB");
  }
  Properties properties;
  int number = 0;
  for (std::string_view line : absl::StrSplit(*text, '\n')) {
    ++number;
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with('#')) continue;
    const size_t equals = line.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      return absl::InvalidArgumentError(
          absl::StrCat(file.string(), ":", number, ": expected NAME=VALUE"));
    }
    properties[std::string(absl::StripAsciiWhitespace(line.substr(0, equals)))] =
        absl::StripAsciiWhitespace(line.substr(equals + 1));
  }
  return properties;
}

int PartitionOf(std::string_view key, int partitions) { return Hash64(key) % partitions; }

}  // namespace codelore::kafka
