#include "cli/host/memory_budget.h"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "lib/memory/derived.h"
#include "lib/settings/config_file.h"
#include "lib/status/macros.h"
#include "services/ingest/link/facts_budget.h"

namespace codelore::cli {
namespace {

constexpr int64_t kDefaultBytes = int64_t{2} << 30;
constexpr int64_t kLeastBytes = 256 << 20;
// Buffers and running calls need no more under a larger budget, so parsed files get the room.
constexpr int64_t kBytesForCalls = 384 << 20;

absl::StatusOr<int64_t> BytesOf(const SettingValue& value, std::string_view name) {
  int64_t bytes = 0;
  if (const auto* number = std::get_if<int64_t>(&value)) bytes = *number;
  const auto* text = std::get_if<std::string>(&value);
  const bool parsed = !text || absl::SimpleAtoi(absl::StrReplaceAll(*text, {{"_", ""}}), &bytes);
  if (parsed && bytes >= kLeastBytes) return bytes;
  return absl::InvalidArgumentError(
      absl::StrCat(name, " must be a number of bytes, at least ", kLeastBytes));
}

absl::StatusOr<int64_t> ReadBudget() {
  const char* variable = std::getenv("CODELORE_MEMORY_BUDGET");
  if (variable != nullptr && *variable != '\0') {
    return BytesOf(std::string(variable), "CODELORE_MEMORY_BUDGET");
  }
  ASSIGN_OR_RETURN(const std::vector<ConfigEntry> entries, LoadUserTable("memory"));
  int64_t bytes = kDefaultBytes;
  for (const ConfigEntry& entry : entries) {
    if (entry.name != "budget") {
      return absl::InvalidArgumentError(entry.place + ": [memory] has only the key budget");
    }
    ASSIGN_OR_RETURN(bytes, BytesOf(entry.value, entry.place + ": budget"));
  }
  return bytes;
}

}  // namespace

absl::StatusOr<size_t> ApplyMemoryBudget() {
  ASSIGN_OR_RETURN(const int64_t bytes, ReadBudget());
  memory::SetDerivedBudget(bytes / 5);
  ingest::SetFactsBudget(std::max(bytes / 5, bytes / 2 - kBytesForCalls));
  return bytes / 4;
}

}  // namespace codelore::cli
