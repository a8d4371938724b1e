#include <cerrno>
#include <fstream>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"
#include "lib/hash/hash.h"
#include "lib/kafka/kafka.h"

namespace codelore::kafka {

absl::StatusOr<Properties> ReadProperties(const std::filesystem::path& file) {
  std::ifstream lines(file);
  if (!lines) return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", file.string()));
  Properties properties;
  std::string whole;
  for (int number = 1; std::getline(lines, whole); ++number) {
    std::string_view line = whole;
    if (number == 1) line = absl::StripPrefix(line, "\xef\xbb\xbf");
    line = absl::StripAsciiWhitespace(line);
    if (line.empty() || line.starts_with('#')) continue;
    const size_t equals = line.find('=');
    if (equals == 0 || equals == std::string_view::npos || absl::StrContains(line, '\0')) {
      return absl::InvalidArgumentError(
          absl::StrCat(file.string(), ":", number, ": expected NAME=VALUE, in UTF-8"));
    }
    properties[std::string(absl::StripAsciiWhitespace(line.substr(0, equals)))] =
        absl::StripAsciiWhitespace(line.substr(equals + 1));
  }
  if (lines.bad()) return absl::ErrnoToStatus(errno, absl::StrCat("cannot read ", file.string()));
  return properties;
}

int PartitionOf(std::string_view key, int partitions) { return Hash64(key) % partitions; }

}  // namespace codelore::kafka
