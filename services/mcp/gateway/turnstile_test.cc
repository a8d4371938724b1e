#include "services/mcp/gateway/turnstile.h"

#include <thread>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace codelore::mcp {
namespace {

using ::testing::ElementsAre;

TEST(TurnstileTest, CallsWaitForAPlaceInTheOrderOfTheirArrival) {
  Turnstile turnstile(/*places=*/1, absl::InfiniteDuration());
  const Turnstile::Ticket first = turnstile.Enter();
  std::vector<size_t> order;
  {
    std::vector<std::jthread> calls;
    for (size_t i = 0; i < 4; ++i) {
      calls.emplace_back([&, i] {
        const Turnstile::Ticket ticket = turnstile.Enter();
        order.push_back(i);
        turnstile.Leave(ticket);
      });
      while (turnstile.waiting() <= i) std::this_thread::yield();
    }
    turnstile.Leave(first);
  }
  EXPECT_THAT(order, ElementsAre(0, 1, 2, 3));
}

TEST(TurnstileTest, ACallThatLastsKeepsNobodyOut) {
  Turnstile turnstile(/*places=*/1, absl::Milliseconds(1));
  const Turnstile::Ticket lasting = turnstile.Enter();
  EXPECT_NE(turnstile.Enter(), lasting);
  turnstile.Leave(lasting);
  EXPECT_EQ(turnstile.waiting(), 0);
}

}  // namespace
}  // namespace codelore::mcp
