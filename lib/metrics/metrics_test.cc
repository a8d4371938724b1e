#include "lib/metrics/metrics.h"

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "lib/status/testing.h"

namespace codelore::metrics {
namespace {

using ::testing::HasSubstr;

TEST(MetricsTest, EqualNamesAndLabelsShareASeries) {
  Counter("apples_total", "Apples.", {{"colour", "red"}}).Add();
  Counter("apples_total", "Apples.", {{"colour", "red"}}).Add(2);
  Counter("apples_total", "Apples.", {{"colour", "green"}}).Add();
  EXPECT_THAT(Scrape(), HasSubstr("apples_total{colour=\"red\"} 3\n"));
  EXPECT_THAT(Scrape(), HasSubstr("apples_total{colour=\"green\"} 1\n"));
}

TEST(MetricsTest, GaugesAndTimersAreScraped) {
  const Gauge level("level", "A level.");
  level.Set(5);
  level.Add(-2);
  Timer("wait_seconds", "Waits.").Observe(absl::Seconds(2));
  EXPECT_THAT(Scrape(), HasSubstr("\nlevel 3\n"));
  EXPECT_THAT(Scrape(), HasSubstr("_bucket{le=\"1\"} 0\nwait_seconds_bucket{le=\"3\"} 1\n"));
}

TEST(MetricsTest, ATakenPortIsAnError) {
  ASSERT_OK_AND_ASSIGN(const auto first, Endpoint::Listen(0));
  EXPECT_TRUE(absl::IsUnavailable(Endpoint::Listen(first->port()).status()));
}

}  // namespace
}  // namespace codelore::metrics
