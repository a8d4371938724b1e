// Every target passes on its seeds, and so on each input that once failed.
#include "gtest/gtest.h"
#include "tests/fuzz/seeds.h"

namespace codelore::fuzzing {
namespace {

class ReplayTest : public testing::TestWithParam<std::string_view> {};

TEST_P(ReplayTest, PassesOnItsSeeds) {
  const Target& target = TargetNamed(GetParam());
  const std::vector<std::string> seeds = SeedsOf(target);
  EXPECT_FALSE(seeds.empty());
  target.run("");
  for (const std::string& seed : seeds) target.run(seed);
}

// A seed that no longer parses, after a field was renamed, would test nothing.
TEST(SeedsTest, MessagesFitTheirType) {
  namespace protobuf = google::protobuf;
  for (const auto& [name, target] : Targets()) {
    if (target.message_type.empty()) continue;
    const auto* type =
        protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(target.message_type);
    ASSERT_NE(type, nullptr) << name;
    const std::unique_ptr<protobuf::Message> message(
        protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
    for (const std::string& seed : SeedsOf(target)) {
      for (const std::string_view text : absl::StrSplit(seed, kMessageSeparator)) {
        EXPECT_TRUE(ParseText(text, *message)) << name << ": " << text;
      }
    }
  }
}

std::vector<std::string_view> Names() {
  std::vector<std::string_view> names;
  for (const auto& [name, target] : Targets()) names.push_back(name);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Targets, ReplayTest, testing::ValuesIn(Names()),
                         [](const auto& info) { return std::string(info.param); });

}  // namespace
}  // namespace codelore::fuzzing
