#include "services/mcp/tools/mark_name.h"

#include "absl/strings/str_cat.h"
#include "re2/re2.h"
#include "services/mcp/json/json.h"

namespace codelore::mcp {

absl::Status CheckMarkName(std::string_view name) {
  static constexpr LazyRE2 kName = {R"([^-\s\pC~^:@{}\\]([^\t\n\pC~^:@{}\\]*[^\s\pC~^:@{}\\])?)"};
  constexpr size_t kMaxBytes = 100;
  if (name.size() <= kMaxBytes && name != "HEAD" && RE2::FullMatch(name, *kName)) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      absl::StrCat(Quoted(name), " cannot name a mark: a name has 1 to ", kMaxBytes,
                   " bytes and none of ~ ^ : @ { } \\, does not start with -, and is not HEAD"));
}

}  // namespace codelore::mcp
