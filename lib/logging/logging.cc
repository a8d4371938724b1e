#include "lib/logging/logging.h"

#include <cstdio>

#include "absl/base/no_destructor.h"
#include "absl/log/globals.h"
#include "absl/log/log_entry.h"
#include "absl/log/log_sink.h"
#include "absl/log/log_sink_registry.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "lib/encoding/utf8.h"

namespace codelore::logging {
namespace {

constexpr size_t kMaxValueBytes = 2000;

class Sink final : public absl::LogSink {
 public:
  void Send(const absl::LogEntry& entry) override {
    Write(entry.log_severity(), entry.text_message(),
          {{"source", absl::StrCat(entry.source_basename(), ":", entry.source_line())}});
  }

  std::string service;
  absl::LogSeverity least = absl::LogSeverity::kInfo;
};

Sink& TheSink() {
  static absl::NoDestructor<Sink> sink;
  return *sink;
}

thread_local std::string request_id;

void AppendField(const Field& field, std::string& line) {
  absl::StrAppend(&line, line.empty() ? "{\"" : ",\"", field.name, "\":");
  if (const double* number = std::get_if<double>(&field.value)) {
    absl::StrAppendFormat(&line, "%.15g", *number);
    return;
  }
  line += '"';
  const std::string_view text = std::get<std::string_view>(field.value);
  for (const char byte : ToValidUtf8(text.substr(0, kMaxValueBytes))) {
    if (byte == '"' || byte == '\\') line += '\\';
    if (absl::ascii_iscntrl(byte)) {
      absl::StrAppendFormat(&line, "\\u%04x", byte);
    } else {
      line += byte;
    }
  }
  line += '"';
}

}  // namespace

void Start(std::string_view service, absl::LogSeverity least) {
  TheSink().service = service;
  TheSink().least = least;
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(&TheSink());
}

bool Enabled(absl::LogSeverity severity) {
  return !TheSink().service.empty() && severity >= TheSink().least;
}

void Write(absl::LogSeverity severity, std::string_view message,
           std::initializer_list<Field> fields) {
  if (!Enabled(severity)) return;
  std::string line;
  AppendField({"time", absl::FormatTime("%Y-%m-%dT%H:%M:%E3SZ", absl::Now(), absl::UTCTimeZone())},
              line);
  AppendField({"level", absl::AsciiStrToLower(absl::LogSeverityName(severity))}, line);
  AppendField({"service", TheSink().service}, line);
  bool names_request = false;
  for (const Field& field : fields) names_request |= field.name == "request_id";
  if (!names_request && !request_id.empty()) AppendField({"request_id", request_id}, line);
  AppendField({"message", message}, line);
  for (const Field& field : fields) AppendField(field, line);
  line += "}\n";
  std::fwrite(line.data(), 1, line.size(), stderr);
}

void SetRequestId(std::string_view id) { request_id = id; }

const std::string& RequestId() { return request_id; }

}  // namespace codelore::logging
