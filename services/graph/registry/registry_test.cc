#include "services/graph/registry/registry.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "lib/access/grants.h"
#include "lib/status/testing.h"
#include "lib/storage/test_folder.h"
#include "lib/storage/volumes.h"
#include "services/graph/registry/audit_log.h"
#include "services/graph/registry/catalog.h"

namespace codelore::graph {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

v1::RowChange If(int64_t version, v1::RowChange change) {
  change.set_if_version(version);
  return change;
}

class RegistryTest : public testing::Test {
 protected:
  std::vector<std::string> Keys(std::string_view table, std::string_view prefix = "",
                                std::string_view after = "") {
    std::vector<std::string> keys;
    EXPECT_OK(catalog.Scan(table, prefix, after, [&](const v1::CatalogRow& row) {
      keys.push_back(row.key());
      return true;
    }));
    return keys;
  }

  const std::shared_ptr<storage::Volumes> volumes =
      storage::OpenEmbedded(storage::NewTestFolder(), CatalogSchema()).value();
  Catalog catalog{volumes->All()[0].database, volumes->All()[0].journal};
};

TEST_F(RegistryTest, AWriteWhoseConditionFailsChangesNothing) {
  ASSERT_OK_AND_ASSIGN(const int64_t first, catalog.Write({If(0, PutRow("t", "a", "1"))}));
  EXPECT_TRUE(absl::IsAborted(
      catalog.Write({PutRow("t", "b", "2"), If(0, PutRow("t", "a", "2"))}).status()));
  EXPECT_THAT(Keys("t"), ElementsAre("a"));

  ASSERT_OK(catalog.Write({If(first, RemoveRow("t", "a")), PutRow("t", "a", "1")}));
  EXPECT_TRUE(absl::IsAborted(catalog.Write({If(first, RemoveRow("t", "a"))}).status()));
  EXPECT_EQ(catalog.Get("t", "a")->value(), "1");
}

TEST_F(RegistryTest, ScansAndRemovalsStayWithinTheirTableAndPrefix) {
  ASSERT_OK(catalog.Write({PutRow("t", "a", ""), PutRow("t", "b1", ""), PutRow("t", "b\xff", ""),
                           PutRow("t", "c", ""), PutRow("tb", "1", "")}));
  EXPECT_THAT(Keys("t", "b"), ElementsAre("b1", "b\xff"));
  EXPECT_THAT(Keys("t", "", "b1"), ElementsAre("b\xff", "c"));
  EXPECT_THAT(Keys("t", "b", "c"), IsEmpty());

  v1::RowChange removal = RemoveRow("t", "b");
  removal.set_remove_prefix(true);
  ASSERT_OK(catalog.Write({removal}));
  EXPECT_THAT(Keys("t"), ElementsAre("a", "c"));
  EXPECT_THAT(Keys("tb"), ElementsAre("1"));
}

TEST_F(RegistryTest, AnAuditEntryFollowsItsRepositoryAndExpires) {
  const absl::Time start = absl::FromUnixSeconds(1'800'000'000);
  AuditLog log(&catalog, absl::Hours(24));
  v1::AuditEntry entry;
  entry.set_repository("guessed");
  ASSERT_OK_AND_ASSIGN(entry, log.Put(entry, start));
  entry.set_repository("real");
  ASSERT_OK(log.Put(entry, start));
  EXPECT_THAT(Keys("audit/guessed"), IsEmpty());
  EXPECT_THAT(Keys("audit/real"), ElementsAre(entry.id()));

  ASSERT_OK_AND_ASSIGN(const v1::AuditEntry second, log.Put({}, start + absl::Hours(23)));
  EXPECT_EQ(log.List({}, start + absl::Hours(23))->entries_size(), 2);
  EXPECT_EQ(log.List({}, start + absl::Hours(25))->entries_size(), 1);
  ASSERT_OK_AND_ASSIGN(const v1::AuditEntry third, log.Put({}, start + absl::Hours(25)));
  EXPECT_THAT(Keys("audit"), ElementsAre(third.id(), second.id()));
  EXPECT_THAT(Keys("audit/real"), IsEmpty());
}

TEST(GrantsTest, AStarStandsForAnyText) {
  for (const char* pattern : {"*", "acme/*", "*/api", "a*e/*i", "acme/api*", "**", "acme/api"}) {
    EXPECT_TRUE(access::MatchesPattern(pattern, "acme/api")) << pattern;
  }
  for (const char* pattern : {"acme", "acme/api/*", "*/ap", "acme/a*api", "*api*api", "Acme/*"}) {
    EXPECT_FALSE(access::MatchesPattern(pattern, "acme/api")) << pattern;
  }
}

}  // namespace
}  // namespace codelore::graph
