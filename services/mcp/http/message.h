// An HTTP request and its response, apart from any socket.
#ifndef CODELORE_SERVICES_MCP_HTTP_MESSAGE_H_
#define CODELORE_SERVICES_MCP_HTTP_MESSAGE_H_

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace codelore::web {

// Names with their values. A name may repeat.
using Fields = std::vector<std::pair<std::string, std::string>>;

// The first value of that name, or "".
std::string_view ValueOf(const Fields& fields, std::string_view name);

struct Request {
  // HEAD arrives as GET.
  std::string method;
  // These two are decoded, and need not be valid UTF-8.
  std::string path;
  Fields query;
  // Names are in lower case.
  Fields headers;
  std::string body;
  // The caller's X-Request-Id if it is a plain word, or else a new one. The response has it too.
  std::string id;
  // The scheme and host by which the caller came, such as "https://codelore.example.com".
  std::string origin;
  // Whether the caller has hung up, or the server can wait no longer. Only for the handler's
  // thread, and its stream's.
  std::function<bool()> abandoned = [] { return false; };
};

// Sends bytes at once. False if the caller is gone.
using Send = absl::FunctionRef<bool(std::string_view)>;

struct Response {
  int status = 200;
  std::string content_type;
  std::string body;
  // They replace the server's own of the same name.
  Fields headers;
  // In place of `body`: writes it piece by piece. The request lives until this returns.
  std::function<void(Send)> stream;
};

// Runs on many threads at once, and may block.
using Handler = std::function<Response(const Request&)>;

Response JsonResponse(std::string json, int status = 200);

// {"error": {"code": "NOT_FOUND", "message": ...}}, under the HTTP status that suits the code
// unless one is given. 429 and 503 have Retry-After.
Response ErrorResponse(const absl::Status& error, int status = 0);

// Whether its Content-Type is JSON's, and the 415 for a request whose type is not.
bool HasJsonBody(const Request& request);
Response NotJson();

// 405, for a path that takes only the methods `allowed`, such as "GET, POST".
Response WrongMethod(std::string_view allowed);

}  // namespace codelore::web

#endif  // CODELORE_SERVICES_MCP_HTTP_MESSAGE_H_
