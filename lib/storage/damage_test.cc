#include <algorithm>
#include <atomic>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>
#include <string>
#include <thread>
#include <vector>

#include "absl/strings/str_format.h"
#include "gmock/gmock.h"
#include "lib/status/testing.h"
#include "lib/storage/database.h"
#include "lib/storage/set_aside.h"
#include "lib/storage/test_folder.h"
#include "proto/stored/storage.pb.h"

namespace codelore::storage {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using Files = std::map<std::string, std::string>;

constexpr int kRows = 600;
constexpr int kRowsInLog = 20;

Key KeyOf(int row) { return Key().Rest(absl::StrFormat("row %04d", row)); }
std::string ValueOf(int row) { return absl::StrFormat("%x of row %d", row * 2654435761U, row); }

absl::Status Put(Database& database, int first, int end) {
  Transaction rows(&database);
  for (int row = first; row < end; ++row) rows.Put(KeyOf(row), ValueOf(row));
  return database.Write(rows, Durability::kSynced);
}

// Those that are there and right.
absl::StatusOr<int> CountRows(const Database& database) {
  int count = 0;
  for (int row = 0; row < kRows; ++row) {
    ASSIGN_OR_RETURN(const auto value, database.Get(KeyOf(row).bytes()));
    count += value == ValueOf(row);
  }
  return count;
}

Files Read(const fs::path& folder) {
  Files files;
  for (const auto& entry : fs::directory_iterator(folder)) {
    std::ifstream file(entry.path());
    files[entry.path().filename()] = {std::istreambuf_iterator<char>(file), {}};
  }
  files.erase("LOCK");
  return files;
}

void Write(const fs::path& folder, const Files& files) {
  fs::create_directories(folder);
  for (const auto& [name, bytes] : files) std::ofstream(folder / name) << bytes;
}

// Two tables, of which opening made the second, and a log of several records.
Files SoundFiles(const fs::path& folder) {
  EXPECT_OK(Put(**Database::Open(folder), 0, 500));
  EXPECT_OK(Put(**Database::Open(folder), 500, kRows - kRowsInLog));
  const auto database = *Database::Open(folder);
  for (int row = kRows - kRowsInLog; row < kRows; ++row) EXPECT_OK(Put(*database, row, row + 1));
  return Read(folder);
}

std::string FirstTable(const Files& files) {
  return std::ranges::find_if(files, [](auto& file) { return file.first.ends_with(".sst"); })
      ->first;
}

// Each file removed, and cut short, changed and zeroed at `places` places.
void ForEachDamage(const Files& sound, size_t places, const std::function<void(Files)>& check) {
  for (const auto& [name, bytes] : sound) {
    if (name.starts_with("OPTIONS") || name == "IDENTITY") continue;
    const auto check_with = [&](const std::string& how, const std::optional<std::string>& changed) {
      SCOPED_TRACE(absl::StrCat(name, " ", how));
      Files files = sound;
      files.erase(name);
      if (changed) files[name] = *changed;
      check(std::move(files));
    };
    check_with("removed", std::nullopt);
    for (size_t at = 0; at < bytes.size(); at += bytes.size() / places + 1) {
      check_with(absl::StrCat("cut at ", at), bytes.substr(0, at));
      std::string changed = bytes;
      changed[at] ^= 0x40;
      check_with(absl::StrCat("changed at ", at), changed);
      std::fill_n(changed.begin() + at, std::min<size_t>(64, bytes.size() - at), '\0');
      check_with(absl::StrCat("zeroed at ", at), changed);
    }
  }
}

absl::StatusOr<std::string> KeepAll(Database& /*salvaged*/) { return "Nothing is lost."; }

TEST(DamageTest, IrreplaceableDataOpensWholeOrIsLeftAsItIs) {
  const fs::path folder = NewTestFolder();
  int refusals = 0;
  ForEachDamage(SoundFiles(folder), 24, [&](const Files& damaged) {
    fs::remove_all(folder);
    Write(folder, damaged);
    const auto database = Database::Open(folder, {.irreplaceable = true});
    if (database.ok()) {
      EXPECT_EQ(CountRows(**database).value_or(-1), kRows);
      return;
    }
    ++refusals;
    EXPECT_EQ(database.status().code(), absl::StatusCode::kDataLoss) << database.status();
    EXPECT_THAT(database.status().message(), HasSubstr(folder.native() + " is damaged"));
    EXPECT_THAT(database.status().message(), HasSubstr("codelore restore"));
    EXPECT_EQ(Database::CheckpointFolder(folder, folder / "copy").code(),
              absl::StatusCode::kDataLoss);
    EXPECT_TRUE(Read(folder) == damaged);
  });
  EXPECT_GT(refusals, 200);
}

TEST(DamageTest, IrreplaceableDataTakesNoChangeOnceDamageHasShown) {
  const fs::path folder = NewTestFolder();
  const std::string table = FirstTable(SoundFiles(folder));
  ASSERT_OK_AND_ASSIGN(auto database, Database::Open(folder, {.irreplaceable = true}));
  std::fstream(folder / table).seekp(100) << "damage";
  const Files damaged = Read(folder);
  EXPECT_THAT(CountRows(*database).status().message(), HasSubstr("codelore restore"));
  EXPECT_EQ(Put(*database, 0, 1).code(), absl::StatusCode::kDataLoss);
  EXPECT_EQ(database->Compact({}).code(), absl::StatusCode::kDataLoss);
  EXPECT_EQ(*database->Get(KeyOf(kRows - 1).bytes()), ValueOf(kRows - 1));
  database.reset();
  EXPECT_TRUE(Read(folder) == damaged);
}

TEST(DamageTest, SalvagesEverythingWithoutAManifestAndSetsTheFolderAside) {
  const fs::path folder = NewTestFolder() / "store";
  SoundFiles(folder);
  fs::remove(folder / "CURRENT");
  Files damaged = Read(folder);
  ASSERT_OK_AND_ASSIGN(const auto database, Database::Open(folder, {.mend = KeepAll}));
  EXPECT_EQ(*CountRows(*database), kRows);
  const std::vector<SetAside> set_aside = ListSetAside(folder.parent_path());
  ASSERT_EQ(set_aside.size(), 1);
  EXPECT_THAT(set_aside[0].report,
              HasSubstr("CURRENT is missing) and has been rebuilt. Nothing is"));
  damaged["REPORT"] = set_aside[0].report + "\n";
  EXPECT_TRUE(Read(set_aside[0].folder) == damaged);
  EXPECT_EQ(TakeNewReports(folder.parent_path()), damaged["REPORT"]);
  EXPECT_EQ(TakeNewReports(folder.parent_path()), "");
}

TEST(DamageTest, ReadersThatMeetABadBlockShareOneRebuildAndLoseOnlyThatBlock) {
  const fs::path folder = NewTestFolder() / "store";
  const std::string table = FirstTable(SoundFiles(folder));
  std::fstream(folder / table).seekp(fs::file_size(folder / table) / 3) << "damage";
  ASSERT_OK_AND_ASSIGN(const auto database, Database::Open(folder, {.mend = KeepAll}));
  std::atomic<int> forgotten = 0;
  database->WatchRebuilds([&] { ++forgotten; });
  const auto read = [&] {
    // From within a scan, which the rebuild must not wait for in vain.
    const absl::Status status =
        database->Scan(KeyOf(0).range(), [&](auto...) { return CountRows(*database).ok(); });
    EXPECT_TRUE(status.ok() || absl::IsUnavailable(status)) << status;
    const int rows = CountRows(*database).value_or(-1);
    EXPECT_LT(rows, kRows);
    EXPECT_GT(rows, kRows - 250);
  };
  std::vector<std::jthread> readers(4);
  for (std::jthread& reader : readers) reader = std::jthread(read);
  readers.clear();
  EXPECT_EQ(database->rebuilds(), 1);
  EXPECT_EQ(forgotten, 1);
  EXPECT_OK(Put(*database, 0, kRows));
  EXPECT_OK(database->Verify());
}

TEST(DamageTest, ARecordThatDoesNotDecodeIsDamageButRebuildsDoNotGoOnForEver) {
  const fs::path folder = NewTestFolder() / "store";
  SoundFiles(folder);
  std::vector<absl::StatusCode> codes;
  for (int attempt = 0; attempt < 6; ++attempt) {
    ASSERT_OK_AND_ASSIGN(const auto database, Database::Open(folder, {.mend = KeepAll}));
    Transaction junk(database.get());
    junk.Put(KeyOf(0), "\xff");
    ASSERT_OK(database->Write(junk, Durability::kSynced));
    codes.push_back(database->GetMessage<stored::Version>(KeyOf(0)).status().code());
  }
  EXPECT_EQ(std::ranges::count(codes, absl::StatusCode::kUnavailable), 5);
  EXPECT_EQ(codes.back(), absl::StatusCode::kDataLoss);
}

TEST(DamageTest, ANewerFormatIsNeverRebuilt) {
  const fs::path folder = NewTestFolder() / "store";
  SoundFiles(folder);
  fs::remove(folder / "CURRENT");
  Write(folder, {{"FORMAT", "2\n"}});
  const Files before = Read(folder);
  EXPECT_EQ(Database::Open(folder, {.mend = KeepAll}).status().code(),
            absl::StatusCode::kFailedPrecondition);
  EXPECT_TRUE(Read(folder) == before);
}

}  // namespace
}  // namespace codelore::storage
