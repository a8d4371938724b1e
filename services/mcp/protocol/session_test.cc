#include "services/mcp/protocol/session.h"

#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/synchronization/notification.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace codelore::mcp {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kMeta =
    R"("_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",)"
    R"("io.modelcontextprotocol/clientCapabilities":{}})";

// "echo" repeats its arguments, and "wait" runs until it is cancelled.
class TwoTools final : public Toolbox {
 public:
  std::vector<const Tool*> Listed() const override { return {&echo_}; }

  absl::Status CheckExists(std::string_view name) const override {
    return name == "echo" || name == "wait" ? absl::OkStatus()
                                            : absl::NotFoundError("unknown tool");
  }

  ToolOutput Call(std::string_view name, std::string_view arguments_json,
                  Cancellation& cancellation) override {
    if (name == "echo") return {.text = std::string(arguments_json)};
    absl::Notification cancelled;
    cancellation.SetInterrupt([&] { cancelled.Notify(); });
    waiting.Notify();
    cancelled.WaitForNotification();
    cancellation.SetInterrupt(nullptr);
    return {};
  }

  absl::Notification waiting;

 private:
  const Tool echo_ = {.name = "echo", .parameters = {{.name = "text", .required = true}}};
};

std::string Request(std::string_view method, std::string_view params = "", int id = 1) {
  return absl::StrCat(R"({"jsonrpc":"2.0","method":")", method, R"(","params":{)", params,
                      R"(},"id":)", id, "}");
}

class SessionTest : public testing::Test {
 protected:
  PendingReply Accept(std::string_view text) {
    IncomingMessage message;
    message.Append(text.substr(0, text.size() / 2));
    message.Append(text.substr(text.size() / 2));
    return session_.Accept(message);
  }
  std::string Send(std::string_view text) { return Accept(text).finish(); }
  std::string Initialize(std::string_view revision) {
    return Send(Request("initialize", absl::StrCat(R"("protocolVersion":")", revision, "\"")));
  }

  TwoTools tools_;
  Session session_{tools_};
};

TEST_F(SessionTest, InitializeAgreesOnTheRevisionAskedForOrTheNewestWithAHandshake) {
  for (const char* known : {"2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"}) {
    EXPECT_THAT(Initialize(known), HasSubstr(absl::StrCat(R"("protocolVersion":")", known)));
  }
  for (const char* other : {"1999-01-01", "2026-07-28"}) {
    EXPECT_THAT(Initialize(other), HasSubstr(R"("protocolVersion":"2025-11-25")"));
  }
}

TEST_F(SessionTest, EachEraGetsItsOwnKindOfResultOnOneConnection) {
  Initialize("2025-11-25");
  const auto cacheable = AllOf(HasSubstr(R"("resultType":"complete")"), HasSubstr("serverInfo"),
                               HasSubstr("ttlMs"), HasSubstr("cacheScope"));
  EXPECT_THAT(Send(Request("server/discover", kMeta)), AllOf(cacheable, HasSubstr("2024-11-05")));
  EXPECT_THAT(Send(Request("tools/list", kMeta)), cacheable);
  EXPECT_THAT(Send(Request("tools/list")),
              AllOf(HasSubstr(R"("required":["text"])"), Not(HasSubstr("resultType"))));
  EXPECT_THAT(Send(Request("tools/call", absl::StrCat(kMeta, R"(,"name":"echo")"))),
              AllOf(HasSubstr("resultType"), Not(HasSubstr("ttlMs"))));
  EXPECT_EQ(Send(Request("ping")), R"({"jsonrpc":"2.0","id":1,"result":{}})");
}

TEST_F(SessionTest, WrongMessagesGetTheirErrors) {
  const std::string version = R"("_meta":{"io.modelcontextprotocol/protocolVersion":)";
  std::string members = R"("a":0)";
  for (size_t i = 0; i < kMaxJsonMembers; ++i) absl::StrAppend(&members, R"(,"\"}":0)");
  for (const auto& [message, error] : std::vector<std::pair<std::string, std::string>>{
           {"{", R"("id":null,"error":{"code":-32700)"},
           {"\"\xff\"", R"("id":null,"error":{"code":-32700)"},
           {Request("ping") + std::string("\0x", 2), R"("id":null,"error":{"code":-32700)"},
           {R"({"id":"a","method":"ping"})", R"("id":"a","error":{"code":-32600)"},
           {R"({"jsonrpc":"2.0","id":null,"method":"ping"})",
            R"("id":null,"error":{"code":-32600)"},
           {R"({"jsonrpc":"2.0","id":1.5,"method":"ping"})", R"("id":null,"error":{"code":-32600)"},
           {R"({"jsonrpc":"2.0","id":2,"method":5})", R"("id":2,"error":{"code":-32600)"},
           {R"({"jsonrpc":"2.0","id":2,"method":"ping","params":[]})", "-32602"},
           {Request("ping", members, 3), R"("id":3,"error":{"code":-32600)"},
           {Request("initialize"), "`protocolVersion` must be a string"},
           {Request("tools/list", R"("cursor":"x")"), "-32602"},
           {Request("tools/call"), "`name` must be a string"},
           {Request("tools/call", R"("name":"other")"), "-32602"},
           {Request("server/discover"), "-32602"},
           {Request("tools/list", version + R"("2026-07-28"})"), "clientCapabilities"},
           {Request("tools/list", version + R"("1900-01-01"})"), R"("code":-32022)"},
           {Request("tools/list", version + R"("1900-01-01"})"), R"("requested":"1900-01-01")"},
           {Request("ping", kMeta), "-32601"},
       }) {
    EXPECT_THAT(Send(message), HasSubstr(error)) << message.substr(0, 100);
  }
}

TEST_F(SessionTest, NotificationsResponsesAndBlankLinesGetNoReply) {
  for (const char* message :
       {R"({"jsonrpc":"2.0","method":"notifications/initialized"})", " \r",
        R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":7})",
        R"({"jsonrpc":"2.0","method":"tools/call"})", R"({"jsonrpc":"2.0","id":1,"result":{}})"}) {
    EXPECT_EQ(Send(message), "") << message;
  }
}

TEST_F(SessionTest, OnlyOneRevisionHasBatches) {
  const std::string batch =
      absl::StrCat("[", Request("ping"), ",7,", Request("initialize", "", 2), "]");
  Initialize("2025-06-18");
  EXPECT_THAT(Send(batch), HasSubstr("only revision 2025-03-26"));
  Initialize("2025-03-26");
  EXPECT_THAT(Send(batch), AllOf(HasSubstr(R"([{"jsonrpc":"2.0","id":1,"result":{}},)"),
                                 HasSubstr("not 7"), HasSubstr("cannot be in a batch")));
  EXPECT_THAT(Send("[]"), HasSubstr("-32600"));
  EXPECT_EQ(Send(R"([{"jsonrpc":"2.0","method":"notifications/initialized"}])"), "");
}

TEST_F(SessionTest, ACancelledCallStopsWithoutAReplyWhileOthersGoOn) {
  const PendingReply slow = Accept(Request("tools/call", R"("name":"wait")"));
  EXPECT_TRUE(slow.may_block);
  std::jthread worker([&] { EXPECT_EQ(slow.finish(), ""); });
  tools_.waiting.WaitForNotification();
  EXPECT_THAT(Send(Request("tools/call", R"("name":"echo")")), HasSubstr("has no reply yet"));
  EXPECT_THAT(Send(Request("tools/call", R"("name":"echo","arguments":{"a":1})", 2)),
              HasSubstr(R"("text":"{\"a\":1}"}],"isError":false)"));
  Send(R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}})");
  worker.join();
  EXPECT_THAT(Send(Request("tools/call", R"("name":"echo")")), HasSubstr("content"));
}

}  // namespace
}  // namespace codelore::mcp
