#include "services/mcp/http/message.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/json.h"

namespace codelore::web {
namespace {

// As google.rpc.Code documents it.
int HttpStatusOf(absl::StatusCode code) {
  using enum absl::StatusCode;
  switch (code) {
    case kInvalidArgument:
    case kFailedPrecondition:
    case kOutOfRange:
      return 400;
    case kUnauthenticated:
      return 401;
    case kPermissionDenied:
      return 403;
    case kNotFound:
      return 404;
    case kAlreadyExists:
    case kAborted:
      return 409;
    case kResourceExhausted:
      return 429;
    case kUnimplemented:
      return 501;
    case kUnavailable:
    case kCancelled:  // By a service that is shutting down.
      return 503;
    case kDeadlineExceeded:
      return 504;
    default:
      return 500;
  }
}

}  // namespace

std::string_view ValueOf(const Fields& fields, std::string_view name) {
  for (const auto& [field, value] : fields) {
    if (field == name) return value;
  }
  return "";
}

Response JsonResponse(std::string json, int status) {
  return {.status = status, .content_type = "application/json", .body = std::move(json)};
}

Response ErrorResponse(const absl::Status& error, int status) {
  Response response =
      JsonResponse(absl::StrCat(R"({"error":{"code":")", absl::StatusCodeToString(error.code()),
                                R"(","message":)", mcp::DumpJson(error.message()), "}}"),
                   status == 0 ? HttpStatusOf(error.code()) : status);
  if (response.status == 429 || response.status == 503) {
    response.headers.emplace_back("Retry-After", "1");
  }
  return response;
}

bool HasJsonBody(const Request& request) {
  const std::string_view type = ValueOf(request.headers, "content-type");
  return absl::EqualsIgnoreCase(absl::StripAsciiWhitespace(type.substr(0, type.find(';'))),
                                "application/json");
}

Response NotJson() {
  return ErrorResponse(absl::InvalidArgumentError("Content-Type must be application/json"),
                       /*status=*/415);
}

Response WrongMethod(std::string_view allowed) {
  Response response = ErrorResponse(
      absl::UnimplementedError(absl::StrCat("this path takes only ", allowed)), /*status=*/405);
  response.headers.emplace_back("Allow", allowed);
  return response;
}

}  // namespace codelore::web
