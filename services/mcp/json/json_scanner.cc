#include "services/mcp/json/json_scanner.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxOutlineBytes = 4096;

}  // namespace

void JsonScanner::Feed(std::string_view text) {
  bytes_ += text.size();
  for (const char byte : text) {
    const size_t depth_before = depth_;
    Advance(byte);
    if (std::min(depth_before, depth_) <= 1 && outline_.size() < kMaxOutlineBytes) outline_ += byte;
  }
}

void JsonScanner::Advance(char byte) {
  if (after_backslash_) {
    after_backslash_ = false;
  } else if (byte == '"') {
    in_string_ = !in_string_;
  } else if (in_string_) {
    after_backslash_ = byte == '\\';
  } else if (byte == '{' || byte == '[') {
    max_depth_ = std::max(max_depth_, ++depth_);
  } else if ((byte == '}' || byte == ']') && depth_ > 0) {
    --depth_;
  } else if (byte == ':') {
    ++members_;
  }
}

absl::Status JsonScanner::CheckLimits() const {
  if (bytes_ > kMaxJsonBytes) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the JSON is larger than ", kMaxJsonBytes >> 20, " MiB"));
  }
  if (max_depth_ > kMaxJsonDepth) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the JSON is nested deeper than ", kMaxJsonDepth, " levels"));
  }
  if (members_ > kMaxJsonMembers) {
    return absl::ResourceExhaustedError(
        absl::StrCat("the JSON has more than ", kMaxJsonMembers, " object members"));
  }
  return absl::OkStatus();
}

}  // namespace codelore::mcp
