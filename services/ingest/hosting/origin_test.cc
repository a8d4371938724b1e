#include "services/ingest/hosting/origin.h"

#include <string>

#include "gmock/gmock.h"
#include "lib/status/testing.h"

namespace codelore::ingest {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

absl::StatusCode Verdict(const std::string& allowed, std::string_view url) {
  const auto policy = OriginPolicy::Create({.allowed_hosts = {allowed}});
  EXPECT_OK(policy);
  return policy.ok() ? policy->Admit(url).status().code() : absl::StatusCode::kUnknown;
}

TEST(OriginPolicyTest, AllowsWhatAnEntryNames) {
  for (const auto& [allowed, url] : std::initializer_list<std::pair<const char*, const char*>>{
           {"git.example", "https://git.example/a/b.git"},
           {"git.example", "https://GIT.example:443/a/b/"},
           {"git.example", "git@git.example:a/b.git"},
           {"git.example", "ssh://git@git.example/~a/b"},
           {"git.example/a/", "https://git.example/a/b%20c"},
           {"git.example/a/b", "https://git.example/a/b.git"},
           {"*.example", "https://git.example/a"},
           {"http://git.example:*", "http://git.example:8080/a"},
           {"ssh://[2001:db8::1]:2222", "ssh://git@[2001:db8::1]:2222/a"}}) {
    EXPECT_EQ(Verdict(allowed, url), absl::StatusCode::kOk) << allowed << " " << url;
  }
}

TEST(OriginPolicyTest, RefusesAnotherSchemeHostPortOrPath) {
  for (const auto& [allowed, url] : std::initializer_list<std::pair<const char*, const char*>>{
           {"git.example", "http://git.example/a"},
           {"git.example", "https://git.example:8443/a"},
           {"git.example", "https://git.example.other.example/a"},
           {"git.example", "https://mygit.example/a"},
           {"*.git.example", "https://mygit.example/a"},
           {"https://git.example", "git@git.example:a"},
           {"git.example/a", "https://git.example/ab/c"},
           {"git.example", "file:///srv/a"},
           {"git.example", "/srv/a"}}) {
    EXPECT_EQ(Verdict(allowed, url), absl::StatusCode::kPermissionDenied) << allowed << " " << url;
  }
}

TEST(OriginTest, RefusesWhatCouldBeReadInTwoWaysAndQuotesNoneOfIt) {
  for (const char* url : {"",
                          "secret",
                          "../secret",
                          "https://git.example",
                          "https://secret@git.example/a",
                          "https://me:secret@git.example/a",
                          "ssh://me:secret@git.example/a",
                          "https://git.example/a?token=secret",
                          "https://git.example/a#secret",
                          "https://git.example\\secret/a",
                          "https://git.example/a/../secret",
                          "https://git.example/a/%2E%2e/secret",
                          "https://git.example/a\nsecret",
                          "git://git.example/secret",
                          "ext::secret",
                          "--secret",
                          "ssh://-secret/a",
                          "git@git.example:-secret",
                          "file://secret/a",
                          "file:///a/../secret"}) {
    const absl::Status status = ParseOrigin(url).status();
    EXPECT_TRUE(absl::IsInvalidArgument(status)) << url;
    EXPECT_THAT(status.message(), Not(HasSubstr("/secret")));
    EXPECT_THAT(status.message(), Not(HasSubstr("git.example")));
  }
}

}  // namespace
}  // namespace codelore::ingest
