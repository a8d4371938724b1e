// A server's log: one JSON object a line, on stderr. All of it is thread-safe.
//
//   {"time":"2026-03-01T14:30:00.123Z","level":"info","service":"graph","request_id":"…",
//    "message":"call","method":"…"}
//
// Once it is started, Abseil's LOG goes there too. Any bytes may be logged: they are escaped, and
// cut at 2,000. Never pass a credential.
#ifndef CODELORE_LIB_LOGGING_LOGGING_H_
#define CODELORE_LIB_LOGGING_LOGGING_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <variant>

#include "absl/base/log_severity.h"

namespace codelore::logging {

struct Field {
  std::string_view name;
  std::variant<std::string_view, double> value;
};

// Call it once, before other threads run. Lines below `least` are dropped.
void Start(std::string_view service, absl::LogSeverity least);

// False before Start, so in any process that is no server.
bool Enabled(absl::LogSeverity severity);

void Write(absl::LogSeverity severity, std::string_view message,
           std::initializer_list<Field> fields = {});

// The request that this thread works for, which its lines then name; "" for none. Servers set it
// around each blocking handler.
void SetRequestId(std::string_view id);
const std::string& RequestId();

}  // namespace codelore::logging

#endif  // CODELORE_LIB_LOGGING_LOGGING_H_
