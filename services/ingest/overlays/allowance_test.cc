#include "services/ingest/overlays/allowance.h"

#include "gtest/gtest.h"
#include "services/ingest/overlays/limits.h"

namespace codelore::ingest {
namespace {

TEST(AllowanceTest, IsEachPrincipalsOwnAndComesBackEvenly) {
  constexpr size_t kHalf = kMostLayerBytesAnHour / 2;
  const absl::Time start = absl::UnixEpoch();
  Allowance allowance;
  EXPECT_TRUE(allowance.Spend("one", 2 * kHalf, start).ok());
  EXPECT_TRUE(allowance.Spend("one", 0, start).ok());
  EXPECT_TRUE(allowance.Spend("other", kHalf, start).ok());
  const absl::Status refused = allowance.Spend("one", kHalf, start + absl::Minutes(20));
  EXPECT_TRUE(absl::IsResourceExhausted(refused));
  EXPECT_TRUE(refused.message().ends_with("try again in 10m")) << refused;
  EXPECT_TRUE(allowance.Spend("one", kHalf, start + absl::Minutes(30)).ok());
}

}  // namespace
}  // namespace codelore::ingest
