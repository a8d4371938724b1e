// What a team server reads from its callers: HTTP, REST arguments, gRPC requests and tokens.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "absl/strings/escaping.h"
#include "lib/fuzzing/target.h"
#include "lib/relay/relay.h"
#include "nlohmann/json.hpp"
#include "services/mcp/gateway/oidc/signing_keys.h"
#include "services/mcp/gateway/oidc/verifier.h"
#include "services/mcp/gateway/request_filter.h"
#include "services/mcp/http/server.h"
#include "services/mcp/json/message_json.h"
#include "services/mcp/rest/message_input.h"
#include "services/mcp/rest/routes.h"

namespace codelore::web {
namespace {

namespace protobuf = google::protobuf;
using fuzzing::Accepted;
using mcp::Json;

// A server of this process, on loopback. It reads each query, and is also an issuer with no keys.
int OwnPort() {
  static const Server* const server =
      Server::Start({.handler =
                         [](const Request& request) {
                           Json query = Json::object();
                           const absl::Status status = AddQuery(request.query, query);
                           return status.ok() ? JsonResponse(R"({"keys": []})")
                                              : ErrorResponse(status);
                         }})
          .value()
          .release();
  return server->port();
}

// The bytes of one connection.
void Exchange(std::string_view input) {
  const sockaddr_in address = {
      .sin_family = AF_INET, .sin_port = htons(OwnPort()), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  const int client = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  CHECK_EQ(connect(client, reinterpret_cast<const sockaddr*>(&address), sizeof(address)), 0);
  send(client, input.data(), input.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
  shutdown(client, SHUT_WR);
  std::string output;
  std::array<char, 4096> buffer;
  for (ssize_t size; (size = read(client, buffer.data(), buffer.size())) > 0;) {
    output.append(buffer.data(), size);
  }
  close(client);
  CHECK(output.empty() || output.starts_with("HTTP/1.1 ")) << absl::CHexEscape(output);
  CHECK(!output.starts_with("HTTP/1.1 500")) << absl::CHexEscape(output);
}

// The first line is a route's address. One that is unknown picks any.
const Operation& TakeOperation(std::string_view& input) {
  static const auto& operations = *new std::vector<Operation>(AllOperations().value());
  const std::string_view address = fuzzing::TakeLine(input);
  for (const Operation& operation : operations) {
    if (operation.route.address == address) return operation;
  }
  return operations[std::hash<std::string_view>()(address) % operations.size()];
}

const protobuf::Message& PrototypeOf(const protobuf::Descriptor* type) {
  return *protobuf::MessageFactory::generated_factory()->GetPrototype(type);
}

// A route, a line with a query, and a body. Both writers of JSON must agree on the request.
void ReadArguments(std::string_view input) {
  const Operation& operation = TakeOperation(input);
  Fields query;
  for (const std::string_view pair :
       absl::StrSplit(fuzzing::TakeLine(input), '&', absl::SkipEmpty())) {
    query.push_back(absl::StrSplit(pair, absl::MaxSplits('=', 1)));
  }
  Json object = mcp::ParseJson(input).value_or(Json::object());
  if (!object.is_object() || !Accepted(AddQuery(query, object))) return;
  const std::unique_ptr<protobuf::Message> request(
      PrototypeOf(operation.within != nullptr ? operation.within->message_type()
                                              : operation.method->input_type())
          .New());
  if (!Accepted(ReadFields(object, operation.fields, *request))) return;
  CHECK(request->ParseFromString(request->SerializeAsString()));
  CHECK_EQ(mcp::DumpJson(Json::parse(mcp::MessageToJsonText(*request))),
           mcp::DumpJson(mcp::MessageToJson(*request)));
}

// A route, and the bytes of its RPC's request. The relay sees the context that the service will,
// and whatever rights the caller wrote there are gone.
void FilterRequest(std::string_view input) {
  const protobuf::Message& prototype = PrototypeOf(TakeOperation(input).method->input_type());
  const v1::RequestContext seen = relay::ContextOf(input);
  const auto request = mcp::ParseRequest(prototype, input);
  if (!Accepted(request) || prototype.GetDescriptor()->FindFieldByName("context") == nullptr)
    return;
  CHECK_EQ(seen.repository(), mcp::RepositoryNamedIn(**request));
  v1::Rights rights;
  rights.set_principal("reader");
  rights.set_everywhere(v1::ACCESS_READ);
  if (!Accepted(mcp::RequestFilter(rights, /*directory=*/nullptr).Apply(**request))) return;
  CHECK(relay::ContextOf((*request)->SerializeAsString()).rights().SerializeAsString() ==
        rights.SerializeAsString());
}

// Lines with a token's header, its claims and its signature, and then a key set. No key made that
// signature, so nothing may pass.
void VerifyToken(std::string_view input) {
  static const auto& issuer = *new std::string(absl::StrCat("http://127.0.0.1:", OwnPort()));
  static mcp::OidcVerifier* const verifier =
      mcp::OidcVerifier::Create({.issuer = issuer, .audience = "a", .jwks_url = issuer + "/keys"})
          .value()
          .release();
  CHECK(!Accepted(verifier->Verify(input)));
  std::array<std::string, 3> parts;
  for (std::string& part : parts) {
    part = absl::WebSafeBase64Escape(
        absl::StrReplaceAll(fuzzing::TakeLine(input), {{"ISSUER", issuer}}));
  }
  CHECK(!Accepted(verifier->Verify(absl::StrJoin(parts, "."))));
  const Json key_set = mcp::ParseJson(input).value_or(Json());
  for (const mcp::SigningKey& key : mcp::ReadSigningKeys(key_set, {"RS256", "PS384", "ES256"})) {
    CHECK(!key.verify(parts[0], parts[2]));
  }
}

const fuzzing::Registration kTargets[] = {
    fuzzing::Registration({"http", Exchange}),
    fuzzing::Registration({"rest", ReadArguments}),
    fuzzing::Registration({"grpc_request", FilterRequest}),
    fuzzing::Registration({"jwt", VerifyToken}),
};

}  // namespace
}  // namespace codelore::web
