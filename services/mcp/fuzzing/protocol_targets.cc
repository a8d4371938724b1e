// JSON-RPC, and what tools read from their arguments.
#include "lib/fuzzing/target.h"
#include "lib/text/moments.h"
#include "nlohmann/json.hpp"
#include "services/mcp/json/json.h"
#include "services/mcp/protocol/session.h"
#include "services/mcp/tools/arguments.h"
#include "services/mcp/tools/cursor.h"
#include "services/mcp/tools/moment.h"
#include "services/mcp/tools/tool_sets.h"

namespace codelore::mcp {
namespace {

using fuzzing::Accepted;

// The real tools, which check their arguments and then do nothing.
class IdleToolbox : public Toolbox {
 public:
  std::vector<const Tool*> Listed() const override { return {FindTool("query").value()}; }

  absl::Status CheckExists(std::string_view name) const override { return FindTool(name).status(); }

  ToolOutput Call(std::string_view name, std::string_view arguments_json,
                  Cancellation& /*cancellation*/) override {
    const auto arguments = Arguments::Parse(arguments_json, AllParameters(*FindTool(name).value()));
    return {std::string(arguments.status().message()), !Accepted(arguments)};
  }
};

void CheckReply(const Json& reply) {
  CHECK(MemberOf(reply, "jsonrpc") == "2.0" && reply.contains("result") != reply.contains("error"))
      << DumpJson(reply);
}

// A message on each line. Every request gets one line of JSON under its id.
void Converse(std::string_view input) {
  IdleToolbox toolbox;
  Session session(toolbox);
  while (!input.empty()) {
    const std::string_view line = fuzzing::TakeLine(input);
    IncomingMessage message;
    message.Append(line.substr(0, line.size() / 2));
    message.Append(line.substr(line.size() / 2));
    const std::string text = session.Accept(message).finish();
    CHECK(!absl::StrContains(text, '\n'));

    const absl::StatusOr<Json> request = ParseJson(line);
    const bool needs_reply = request.ok() && request->is_object() && !IsResponse(*request) &&
                             !CheckEnvelope(*request) && request->contains("id");
    if (text.empty() && !needs_reply) continue;
    const auto reply = Json::parse(text);
    if (needs_reply) CHECK(MemberOf(reply, "id") == MemberOf(*request, "id")) << text;
    if (!reply.is_array()) CheckReply(reply);
    for (size_t i = 0; reply.is_array() && i < reply.size(); ++i) CheckReply(reply[i]);
  }
}

// The input is tried as a cursor, and its words as the pins of one.
void ReadCursor(std::string_view input) {
  const uint64_t hash = std::hash<std::string_view>()(input);
  Accepted(DecodeCursor(input, /*question=*/1));
  Cursor cursor = {.position = hash >> hash % 64, .first_max_tokens = 2000};
  for (const std::string_view word : absl::StrSplit(input, absl::MaxSplits(' ', 8))) {
    if (!word.empty() && std::ranges::all_of(word, absl::ascii_isalnum)) {
      cursor.pins.emplace_back(word);
    }
  }
  const std::string text = EncodeCursor(cursor, hash);
  const Cursor again = DecodeCursor(text, hash).value();
  CHECK(again.position == cursor.position && again.pins == cursor.pins);
}

// An answer names a moment so that it can be given back.
void ReadMoment(std::string_view input) {
  const absl::Time now = absl::FromUnixSeconds(1'772'375'405);
  const absl::StatusOr<absl::Time> time = ParseMoment(input, now);
  if (!Accepted(time)) return;
  const std::string text = FormatMoment(absl::ToUnixMicros(*time));
  const absl::StatusOr<absl::Time> again = ParseMoment(text, now);
  CHECK(again.ok() && absl::AbsDuration(*again - *time) < absl::Seconds(1)) << text;
}

const fuzzing::Registration kJsonRpc({.name = "json_rpc", .run = Converse});
const fuzzing::Registration kCursor({.name = "cursor", .run = ReadCursor});
const fuzzing::Registration kMoment({.name = "moment", .run = ReadMoment});

}  // namespace
}  // namespace codelore::mcp
