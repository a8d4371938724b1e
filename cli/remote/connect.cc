#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "cli/remote/address.h"
#include "cli/remote/server.h"
#include "lib/http/http.h"
#include "lib/rpc/channel.h"
#include "lib/status/macros.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/json.h"

namespace codelore::cli {
namespace {

absl::Status CheckEncrypted(const Server& server, const Address& address) {
  if (address.is_encrypted || address.IsLoopback() || server.allow_plaintext) {
    return absl::OkStatus();
  }
  return absl::FailedPreconditionError(
      absl::StrCat("the token and your code would reach ", address.host,
                   " unencrypted; use https://, or --allow-plaintext on a network that you trust"));
}

int PortIn(const mcp::Json& ports, const char* name) {
  const auto port = ports.find(name);
  const bool is_port = port != ports.end() && port->is_number_unsigned() && *port <= UINT16_MAX;
  return is_port ? port->get<int>() : 0;
}

// A bare server has gRPC on a port of its own. Behind an ingress, which is known by a port that is
// not the server's, it shares the front door's.
absl::StatusOr<Address> Discover(const Server& server, Address front) {
  const absl::StatusOr<http::Response> response =
      http::Send({.url = server.url + "/.well-known/codelore",
                  .ca_file = server.tls.authority,
                  .certificate_file = server.tls.certificate,
                  .key_file = server.tls.key,
                  .max_bytes = 64 << 10,
                  .timeout = absl::Seconds(15),
                  .max_redirects = 0});
  // That is how libcurl takes the first bytes of HTTP/2.
  if (absl::StrContains(response.status().message(), "HTTP/0.9")) {
    return absl::FailedPreconditionError(
        absl::StrCat(server.url, " seems to be the server's gRPC port; give its HTTP port, or grpc",
                     server.url.substr(std::string_view("http").size())));
  }
  RETURN_IF_ERROR(response.status());
  if (response->status >= 500) return http::StatusOf(*response);
  const absl::StatusOr<mcp::Json> ports = mcp::ParseJson(response->body);
  if (!response->ok() || !ports.ok() || !ports->is_object() || !ports->contains("grpcPort")) {
    return absl::FailedPreconditionError(absl::StrCat(
        server.url, " is not the address of a Codelore server: /.well-known/codelore gave HTTP ",
        response->status, response->ok() ? ", but no ports" : ""));
  }
  if (const auto url = ports->find("grpcUrl"); url != ports->end() && url->is_string()) {
    absl::StatusOr<Address> named = Address::Parse(url->get<std::string>());
    if (!named.ok()) return absl::FailedPreconditionError("the server names a bad gRPC address");
    // Loopback vouches for a URL that the user gave, not for one that another machine names.
    if (!named->is_encrypted && !front.IsLoopback() && !server.allow_plaintext) {
      return absl::FailedPreconditionError(
          "the server's gRPC address has no TLS; --allow-plaintext would use it all the same");
    }
    return named;
  }
  if (front.port == PortIn(*ports, "httpPort")) front.port = PortIn(*ports, "grpcPort");
  return front;
}

}  // namespace

absl::StatusOr<std::shared_ptr<grpc::Channel>> ConnectTo(const Server& server) {
  ASSIGN_OR_RETURN(Address address, Address::Parse(server.url));
  RETURN_IF_ERROR(CheckEncrypted(server, address));
  if (!address.is_grpc) {
    ASSIGN_OR_RETURN(address, Discover(server, address));
    RETURN_IF_ERROR(CheckEncrypted(server, address));
  }
  rpc::ChannelOptions options = {.address = absl::StrCat(address.host, ":", address.port),
                                 .use_proxy = !address.IsLoopback()};
  if (address.is_encrypted) options.tls = server.tls;
  if (!server.token.empty()) options.metadata["authorization"] = "Bearer " + server.token;
  return rpc::Connect(options);
}

}  // namespace codelore::cli
