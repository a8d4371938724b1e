#include "services/graph/context/explore.h"

#include "gmock/gmock.h"
#include "services/graph/search/test_project.h"

namespace codelore::graph {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Property;

v1::ExploreResponse Ask(const Project& project, std::string_view task, bool with_source = false) {
  v1::ExploreRequest request;
  request.set_task(task);
  request.set_with_source(with_source);
  return Explore(*SnapshotOf(project), request, {}).value();
}

const Project kShop = {
    {"README.md", "# Invoices\nEvery invoice is signed.\n"},
    {"shop/a.py", "def sign_invoice():\n  step()\ndef step():\n  invoice_signer()\n"},
    {"shop/b.py", "def invoice_signer():\n  pass\ndef ship():\n  pass\n"},
    {"tests/a.py", "def test_total():\n  sign_invoice()\n"},
    {"tests/b.py", "def test_shipping():\n  ship()\n"},
};

TEST(ExploreTest, GivesEntriesTheirPathsTestsAndDocuments) {
  const v1::ExploreResponse response = Ask(kShop, "where are invoices signed");
  EXPECT_EQ(response.entries(0).node().name(), "sign_invoice");
  ASSERT_EQ(response.paths_size(), 1);
  std::vector<std::string> steps;
  for (const v1::Relation& step : response.paths(0).steps()) steps.push_back(step.node().name());
  EXPECT_THAT(steps, ElementsAre("sign_invoice", "step", "invoice_signer"));
  ASSERT_EQ(response.tests_size(), 1);
  EXPECT_EQ(response.tests(0).node().name(), "test_total");
  EXPECT_EQ(response.tests(0).via(), "sign_invoice");
  for (const v1::ExploreEntry& entry : response.entries()) EXPECT_FALSE(entry.node().is_test());
}

TEST(ExploreTest, FallsBackOnTestsOrFindsNothing) {
  EXPECT_EQ(Ask(kShop, "the total").entries(0).node().name(), "test_total");
  EXPECT_EQ(Ask(kShop, "quantum zebra").entries_size(), 0);
  EXPECT_EQ(Ask({}, "anything").entries_size(), 0);
}

TEST(ExploreTest, ShowsTheLinesOfALongFunctionThatBearOnTheTask) {
  std::string text = "def run():\n";
  for (int line = 2; line <= 400; ++line) text += line == 300 ? "  refund = 1\n" : "  other = 0\n";
  EXPECT_EQ(Ask({{"a.py", text}}, "the refund").entries(0).lines(0).number(), 300);
  const auto lines = Ask({{"a.py", text}}, "the refund", true).entries(0).lines();
  EXPECT_LE(lines.size(), 60);
  EXPECT_EQ(lines[0].text(), "def run():");
  EXPECT_THAT(lines, Contains(Property(&v1::SourceLine::number, 300)));
}

}  // namespace
}  // namespace codelore::graph
