// An updated index equals a fresh one, whatever led to it.
#include <cstdlib>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "tests/freshness/random_project.h"
#include "tests/freshness/test_services.h"

namespace codelore::ingest {
namespace {

constexpr int kSteps = 40;

// FRESHNESS_SEEDS asks for a longer run.
unsigned SeedCount() {
  const char* text = std::getenv("FRESHNESS_SEEDS");
  unsigned count = 0;
  return text != nullptr && absl::SimpleAtoi(text, &count) ? count : 6;
}

class EqualsFresh : public testing::TestWithParam<unsigned> {
 protected:
  void Restart() {
    services_.reset();
    CheckoutOptions options;
    if (GetParam() % 2 == 1) options.start_watcher = nullptr;
    services_.emplace(data_folder_, options);
  }

  void ExpectEqualsFresh(const v1::ResolveResponse& updated, const TestProject& project) {
    TestServices empty(NewTestFolder(), {.start_watcher = nullptr});
    const v1::ResolveResponse fresh = empty.Resolve(project);
    EXPECT_EQ(updated.snapshot(), fresh.snapshot());
    EXPECT_EQ(services_->Export(updated), empty.Export(fresh));
  }

  const std::string data_folder_ = NewTestFolder();
  std::optional<TestServices> services_;
  RandomProject random_{GetParam()};
};

TEST_P(EqualsFresh, AfterRandomChangesAndRestarts) {
  const TestProject& project = random_.project();
  Restart();
  EXPECT_THAT(services_->Export(services_->Resolve(project)),
              testing::HasSubstr("EDGE_KIND_CALLS"));
  for (int step = 0; step < kSteps && !HasFailure(); ++step) {
    std::string changes;
    if (random_.OneIn(8)) services_.reset();
    do {
      absl::StrAppend(&changes, random_.Change(), "\n");
    } while (random_.OneIn(3));
    if (!services_) Restart();
    SCOPED_TRACE(absl::StrCat("step ", step, " in ", project.root(), ":\n", changes));
    ExpectEqualsFresh(services_->Resolve(project), project);
  }
}

TEST_P(EqualsFresh, ForRevisionsIndexedInAnyOrder) {
  const TestProject& project = random_.project();
  std::vector<std::string> commits;
  for (int i = 0; i < 6; ++i) {
    for (int change = 0; change < 4; ++change) random_.Change();
    commits.push_back(project.Commit());
  }
  // Every commit then has to go by its own config alone.
  project.Run("rm -f .codelore.toml");
  Restart();
  for (const int index : {3, 0, 5, 1, 4, 2}) {
    v1::ResolveRequest request = RequestFor(project);
    request.set_rev(commits[index]);
    const TestProject checkout;
    project.Run(
        absl::StrCat("git worktree add -q --detach ", checkout.root(), " ", commits[index]));
    ExpectEqualsFresh(services_->Resolve(request), checkout);
    if (random_.OneIn(3)) Restart();
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, EqualsFresh, testing::Range(0U, SeedCount()));

}  // namespace
}  // namespace codelore::ingest
