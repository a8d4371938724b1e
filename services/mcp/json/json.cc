#include "services/mcp/json/json.h"

#include "absl/strings/str_cat.h"
#include "lib/encoding/utf8.h"
#include "lib/status/macros.h"
#include "lib/text/lines.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/json_scanner.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxQuotedBytes = 80;
constexpr size_t kMaxReasonBytes = 200;

// Drops the library's prefix, "[json.exception.parse_error.101] ".
std::string Reason(const Json::exception& error) {
  std::string_view reason = error.what();
  reason.remove_prefix(reason.find(' ') + 1);
  return Excerpt(ToValidUtf8(reason), kMaxReasonBytes);
}

}  // namespace

absl::StatusOr<Json> ParseJson(std::string_view text) {
  JsonScanner scanner;
  scanner.Feed(text);
  RETURN_IF_ERROR(scanner.CheckLimits());
  // The library would take a NUL for the end of the text.
  if (text.find('\0') != std::string_view::npos) {
    return absl::InvalidArgumentError("parse error: the text has a NUL byte");
  }
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    return absl::InvalidArgumentError(Reason(error));
  }
}

std::string DumpJson(const Json& value, int indent) {
  return value.dump(indent, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
}

std::string Quoted(std::string_view text) {
  const std::string_view start = Utf8Prefix(text, kMaxQuotedBytes);
  return DumpJson(absl::StrCat(start, start.size() < text.size() ? "..." : ""));
}

std::string Sketch(const Json& value) {
  if (value.is_string()) return Quoted(value.get_ref<const std::string&>());
  if (value.is_structured()) return absl::StrCat("an ", value.type_name());
  return DumpJson(value);
}

}  // namespace codelore::mcp
