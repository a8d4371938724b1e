#include "services/mcp/site/caller.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/cord.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "google/protobuf/message.h"
#include "grpcpp/channel.h"
#include "grpcpp/generic/generic_stub.h"
#include "grpcpp/impl/proto_utils.h"
#include "lib/rpc/call_scope.h"
#include "lib/rpc/request_id.h"
#include "lib/rpc/status.h"

namespace codelore::web {
namespace {

using google::protobuf::Message;

// The gateway's trailer, which is also the key under which a status keeps it.
constexpr const char* kRetryAfter = "retry-after";
// How soon a call is cancelled after its caller has gone.
constexpr std::chrono::milliseconds kWatchInterval(100);

// gRPC ends the process at metadata that is not printable. No credential is.
std::string_view AuthorizationOf(const Request& request) {
  const std::string_view value = ValueOf(request.headers, "authorization");
  return std::ranges::all_of(value, absl::ascii_isprint) ? value : "unreadable";
}

absl::Status CallOn(const std::shared_ptr<grpc::Channel>& channel, grpc::ClientContext& context,
                    const std::string& path, const Message& request, Message& response,
                    const std::function<bool()>& abandoned) {
  grpc::CompletionQueue queue;
  grpc::Status result;
  const auto call = grpc::TemplatedGenericStub<Message, Message>(channel).PrepareUnaryCall(
      &context, path, request, &queue);
  call->StartCall();
  call->Finish(&response, &result, /*tag=*/&result);
  void* tag = nullptr;
  bool ok = false;
  bool given_up = false;
  while (queue.AsyncNext(&tag, &ok, std::chrono::system_clock::now() + kWatchInterval) ==
         grpc::CompletionQueue::TIMEOUT) {
    given_up = given_up || abandoned();
    if (given_up) context.TryCancel();
  }
  if (result.ok()) return absl::OkStatus();
  if (given_up) return absl::AbortedError("cancelled");
  absl::Status failure = rpc::FromGrpc(result);
  const auto& trailers = context.GetServerTrailingMetadata();
  if (const auto wait = trailers.find(kRetryAfter); wait != trailers.end()) {
    failure.SetPayload(kRetryAfter,
                       absl::Cord(std::string_view(wait->second.data(), wait->second.size())));
  }
  return failure;
}

}  // namespace

Caller::Caller(const SiteOptions& site, const Request& request, std::function<bool()> abandoned)
    : site_(site), request_(request), abandoned_(std::move(abandoned)) {}

std::string_view Caller::base_url() const {
  return absl::StripSuffix(site_.public_url.empty() ? request_.origin : site_.public_url, "/");
}

absl::StatusOr<std::string> Caller::Authenticate() const {
  return site_.authenticate(AuthorizationOf(request_));
}

absl::Status Caller::Call(std::string_view rpc, const Message& request, Message& response) const {
  const std::string path = absl::StrCat("/codelore.v1.", absl::StrReplaceAll(rpc, {{".", "/"}}));
  return site_.with_gateway([&](const std::shared_ptr<grpc::Channel>& channel) {
    const auto context = rpc::CallScope().NewContext(rpc::kIndexingTimeout);
    context->AddMetadata(rpc::kRequestIdKey, request_.id);
    if (const std::string_view credential = AuthorizationOf(request_); !credential.empty()) {
      context->AddMetadata("authorization", std::string(credential));
    }
    return CallOn(channel, *context, path, request, response,
                  abandoned_ != nullptr ? abandoned_ : request_.abandoned);
  });
}

Response Caller::Refuse(const absl::Status& failure) const {
  // A query past its limits, or a full disk, gains nothing by a repeat.
  if (absl::IsResourceExhausted(failure) && !ConcernsTransport(failure)) {
    return ErrorResponse(failure, /*status=*/422);
  }
  Response response = ErrorResponse(failure);
  if (const auto seconds = failure.GetPayload(kRetryAfter)) {
    response.headers = {{"Retry-After", std::string(*seconds)}};
  }
  if (absl::IsUnauthenticated(failure)) {
    std::string challenge = R"(Bearer realm="codelore")";
    if (!AuthorizationOf(request_).empty()) challenge += R"(, error="invalid_token")";
    if (!site_.oidc_issuer.empty()) {
      absl::StrAppend(&challenge, R"(, resource_metadata=")", base_url(), kResourceMetadataPath,
                      request_.path == "/mcp" ? "/mcp" : "", "\"");
    }
    response.headers.emplace_back("WWW-Authenticate", std::move(challenge));
  }
  return response;
}

bool ConcernsTransport(const absl::Status& failure) {
  return absl::IsUnauthenticated(failure) || absl::IsUnavailable(failure) ||
         absl::IsCancelled(failure) || failure.GetPayload(kRetryAfter).has_value();
}

}  // namespace codelore::web
