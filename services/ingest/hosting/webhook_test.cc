#include "services/ingest/hosting/webhook.h"

#include <string>

#include "gmock/gmock.h"
#include "lib/status/testing.h"

namespace codelore::ingest {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

// The example of GitHub's "Validating webhook deliveries".
TEST(WebhookTest, VerifiesGitHubsSignature) {
  const WebhookReader reader("an older one\r\nIt's a Secret to Everybody\n");
  const WebhookHeaders headers = {
      {"x-github-event", "ping"},
      {"x-hub-signature-256",
       "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17"}};
  EXPECT_OK(reader.Read(headers, "Hello, World!", absl::Now()));
  EXPECT_TRUE(absl::IsUnauthenticated(reader.Read(headers, "Hello, World?", absl::Now()).status()));
}

// The example of the Standard Webhooks libraries.
TEST(WebhookTest, VerifiesGitLabsSignatureAndItsTime) {
  const WebhookReader reader("whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw");
  const WebhookHeaders headers = {
      {"x-gitlab-event", "Note Hook"},
      {"webhook-id", "msg_p5jXN8AQM9LWM0D4loKWxJek"},
      {"webhook-timestamp", "1614265330"},
      {"webhook-signature", "v1,AAAA v1,g0hM9SsE+OTPJTGt/tmIKtSyZlE3uFJELVlNIOLJ1OE="}};
  const std::string body = R"({"test": 2432232314})";
  const absl::Time sent = absl::FromUnixSeconds(1614265330);
  EXPECT_OK(reader.Read(headers, body, sent + absl::Minutes(1)));
  EXPECT_TRUE(absl::IsUnauthenticated(reader.Read(headers, body, sent + absl::Hours(1)).status()));
  EXPECT_TRUE(absl::IsUnauthenticated(reader.Read(headers, body + " ", sent).status()));
}

TEST(WebhookTest, BlankLinesAreNoSecret) {
  const WebhookHeaders headers = {{"x-gitlab-event", "Push Hook"}, {"x-gitlab-token", ""}};
  EXPECT_TRUE(absl::IsFailedPrecondition(WebhookReader(" \n").Read(headers, "{}", {}).status()));
  EXPECT_TRUE(absl::IsUnauthenticated(WebhookReader("a\n\n").Read(headers, "{}", {}).status()));
}

TEST(WebhookTest, ReadsOnlyTheRepositorysOwnUrls) {
  const WebhookReader reader("token");
  const auto read = [&](const std::string& body) {
    return reader.Read({{"x-gitlab-event", "Push Hook"}, {"x-gitlab-token", "token"}}, body, {});
  };
  const auto urls = read(R"({"commits": [{"project": {"clone_url": "no"}}], "clone_url": "no",
      "project": {"git_http_url": "a", "owner": {"ssh_url": "no"}, "ssh_url": 1, "url": "no"},
      "repository": {"clone_url": "b", "ssh_url": ["no"]}})");
  ASSERT_OK(urls);
  EXPECT_THAT(*urls, UnorderedElementsAre("a", "b"));
  EXPECT_THAT(read(R"({"project": 1})").value_or(*urls), IsEmpty());
  for (const std::string& body : {std::string("[]"), std::string("{"), std::string(100'000, '[')}) {
    EXPECT_TRUE(absl::IsInvalidArgument(read(body).status()));
  }
}

}  // namespace
}  // namespace codelore::ingest
