#include "lib/storage/database.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "lib/storage/compression.h"
#include "lib/storage/journal.h"
#include "lib/storage/lru_cache.h"
#include "lib/storage/test_folder.h"

namespace codelore::storage {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Key Raw(std::string_view bytes) { return Key().Rest(bytes); }

std::vector<std::string> Rows(const Reader& reader, const KeyRange& range) {
  std::vector<std::string> rows;
  EXPECT_OK(reader.Scan(range, [&](std::string_view key, std::string_view value) {
    rows.push_back(absl::StrCat(key, "=", value));
    return true;
  }));
  return rows;
}

std::map<std::string, std::filesystem::file_time_type> FilesIn(
    const std::filesystem::path& folder) {
  std::map<std::string, std::filesystem::file_time_type> files;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    files[file.path()] = file.last_write_time();
  }
  return files;
}

TEST(KeyTest, SortsLikeItsParts) {
  const std::string with_zero = {'a', '\0'};
  const std::vector<std::string> keys = {
      Key().Text("a").Number(INT64_MIN).bytes(), Key().Text("a").Number(-1).bytes(),
      Key().Text("a").Number(0).bytes(),         Key().Text("a").Number(INT64_MAX).bytes(),
      Key().Text(with_zero).Number(0).bytes(),   Key().Text("a\1").Number(0).bytes(),
      Key().Text("ab").Number(INT64_MIN).bytes()};
  EXPECT_TRUE(std::ranges::is_sorted(keys));
  EXPECT_LE(Key().Text("a").range().end, keys[4]);
  EXPECT_EQ(Key::FirstText(keys[4]), with_zero);
  EXPECT_EQ(KeyRange::WithPrefix("a\xff").end, "b");
  EXPECT_EQ(KeyRange::WithPrefix("\xff").end, "");
}

TEST(DatabaseTest, TransactionSeesItsOwnChanges) {
  ASSERT_OK_AND_ASSIGN(const auto database, Database::Open(NewTestFolder()));
  Transaction first(database.get());
  for (const char* key : {"b", "d", "f"}) first.Put(Raw(key), "old");
  ASSERT_OK(database->Write(first, Durability::kBuffered));

  Transaction second(database.get());
  for (const char* key : {"a", "d", "g", "z"}) second.Put(Raw(key), "new");
  second.Delete(Raw("b"));
  EXPECT_THAT(Rows(second, {"a", "z"}), ElementsAre("a=new", "d=new", "f=old", "g=new"));
  EXPECT_EQ(*second.Has(Raw("b")), false);
  EXPECT_THAT(Rows(*database, {}), ElementsAre("b=old", "d=old", "f=old"));
}

TEST(DatabaseTest, RefusesANewerFormatWithoutTouchingIt) {
  const std::filesystem::path folder = NewTestFolder();
  ASSERT_OK(Database::Open(folder, {.format_version = 2}));
  const auto before = FilesIn(folder);
  const absl::Status refusal = Database::Open(folder, {.format_version = 1}).status();
  EXPECT_EQ(refusal.code(), absl::StatusCode::kFailedPrecondition);
  EXPECT_THAT(refusal.message(), HasSubstr("a newer Codelore"));
  EXPECT_EQ(FilesIn(folder), before);
}

TEST(DatabaseTest, SaysWhyItCannotOpen) {
  const std::filesystem::path folder = NewTestFolder();
  {
    ASSERT_OK_AND_ASSIGN(const auto database, Database::Open(folder));
    EXPECT_EQ(Database::Open(folder).status().code(), absl::StatusCode::kUnavailable);
  }
  EXPECT_THAT(Database::Open(folder / "FORMAT" / "x").status().message(),
              HasSubstr("cannot write to"));
  std::ofstream(folder / "CURRENT") << "nonsense";
  EXPECT_EQ(Database::Open(folder).status().code(), absl::StatusCode::kDataLoss);
}

// Each record is appended to one value.
absl::Status Concatenate(std::string_view record, Micros, Transaction& transaction) {
  ASSIGN_OR_RETURN(const auto log, transaction.Get("log"));
  transaction.Put(Raw("log"), absl::StrCat(log.value_or(""), record));
  return record == "!" ? absl::InvalidArgumentError("refused") : absl::OkStatus();
}

TEST(JournalTest, AppliesARecordOnceOrNotAtAll) {
  ASSERT_OK_AND_ASSIGN(const auto database, Database::Open(NewTestFolder()));
  for (int delivery = 0; delivery < 2; ++delivery) {
    ASSERT_OK_AND_ASSIGN(Replica replica, Replica::Open(database.get(), Concatenate));
    EXPECT_OK(replica.Apply("a", {1, 10}, Durability::kBuffered));
    EXPECT_OK(replica.Apply("b", {2, 20}, Durability::kBuffered));
    EXPECT_FALSE(replica.Apply("!", {3, 30}, Durability::kBuffered).ok());
  }
  EXPECT_EQ(*database->Get("log"), "ab");
}

TEST(JournalTest, TimeNeverGoesBack) {
  ASSERT_OK_AND_ASSIGN(const auto database, Database::Open(NewTestFolder()));
  Micros wall = 500;
  const auto clock = [&] { return absl::FromUnixMicros(wall); };
  {
    EmbeddedJournal journal(*Replica::Open(database.get(), Concatenate), clock);
    EXPECT_EQ(journal.Now(), 500);
    wall = 100;
    EXPECT_EQ(journal.Append("a", Durability::kSynced)->time, 501);
  }
  EmbeddedJournal restarted(*Replica::Open(database.get(), Concatenate), clock);
  ASSERT_OK_AND_ASSIGN(const Receipt receipt, restarted.Append("b", Durability::kSynced));
  EXPECT_EQ(receipt.position, 2);
  EXPECT_EQ(receipt.time, 502);
}

TEST(CompressionTest, KeepsOnlyTheDifferenceFromABase) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
  std::string base;
  while (base.size() < 900'000) absl::StrAppend(&base, "value_", random(), " = 1\n");
  const std::string edited = base.substr(0, 5000) + "an edit" + base.substr(5000);
  ASSERT_OK_AND_ASSIGN(const std::string frame, Compress(edited, base));
  EXPECT_LT(frame.size(), 2000);
  EXPECT_TRUE(*Decompress(frame, base) == edited);
  std::ranges::reverse(base);
  EXPECT_EQ(Decompress(frame, base).status().code(), absl::StatusCode::kDataLoss);
  EXPECT_EQ(Decompress("junk").status().code(), absl::StatusCode::kDataLoss);
  EXPECT_EQ(*Decompress(*Compress("")), "");
}

TEST(LruCacheTest, DropsTheLeastRecentlyUsed) {
  LruCache<int> cache(2500);
  cache.Put("a", std::make_shared<int>(1), 1000);
  cache.Put("b", std::make_shared<int>(2), 1000);
  EXPECT_EQ(*cache.Find("a"), 1);
  cache.Put("c", std::make_shared<int>(3), 1000);
  EXPECT_EQ(cache.Find("b"), nullptr);
  EXPECT_NE(cache.Find("a"), nullptr);
  EXPECT_LE(cache.bytes(), 2500);
}

}  // namespace
}  // namespace codelore::storage
