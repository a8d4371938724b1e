#include "lib/storage/bitemporal_table.h"

#include <algorithm>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "gtest/gtest.h"
#include "lib/status/testing.h"
#include "lib/storage/power_loss.h"
#include "lib/storage/test_folder.h"

namespace codelore::storage {
namespace {

constexpr char kNothing[] = "NOT_FOUND";
constexpr char kExpired[] = "OUT_OF_RANGE";

const BitemporalTable& Table() {
  static const BitemporalTable table(Key().Text("table"));
  return table;
}

// The value, or the name of the error.
std::string ValueAt(const Reader& reader, std::string_view key, Micros at, Micros known_at) {
  const absl::StatusOr<Version> version = Table().Read(reader, key, at, known_at);
  return version.ok() ? version->value : absl::StatusCodeToString(version.status().code());
}

class BitemporalTableTest : public testing::Test {
 protected:
  const std::unique_ptr<Database> database_ = *Database::Open(NewTestFolder());
  Transaction rows_{database_.get()};
};

TEST_F(BitemporalTableTest, EndingDiffersFromRetracting) {
  for (const char* key : {"ended", "wrong"}) ASSERT_OK(Table().Assert(rows_, 100, key, "x", {10}));
  ASSERT_OK(Table().End(rows_, 200, "ended", 20));
  ASSERT_OK(Table().Retract(rows_, 200, "wrong"));

  EXPECT_EQ(ValueAt(rows_, "ended", 19, kNever), "x");
  EXPECT_EQ(ValueAt(rows_, "ended", 20, kNever), kNothing);
  EXPECT_EQ(ValueAt(rows_, "wrong", 19, kNever), kNothing);
  for (const char* key : {"ended", "wrong"}) EXPECT_EQ(ValueAt(rows_, key, 25, 199), "x");
}

TEST_F(BitemporalTableTest, AnExpiredMomentIsAnErrorAndAnErasedOneUnknown) {
  ASSERT_OK(Table().Assert(rows_, 100, "k", "a", {10}));
  ASSERT_OK(Table().Assert(rows_, 200, "k", "b", {20}));
  ASSERT_OK(Table().Assert(rows_, 300, "k", "c", {30}));
  ASSERT_OK(Table().Expire(rows_, [](const Version& version) { return version.value == "b"; }));

  EXPECT_EQ(ValueAt(rows_, "k", 5, kNever), kNothing);
  EXPECT_EQ(ValueAt(rows_, "k", 15, kNever), "a");
  EXPECT_EQ(ValueAt(rows_, "k", 25, kNever), kExpired);
  EXPECT_EQ(ValueAt(rows_, "k", 35, 250), kExpired);
  EXPECT_EQ(ValueAt(rows_, "k", 35, kNever), "c");

  ASSERT_OK(Table().Erase(rows_, "k"));
  for (const Micros at : {15, 25, 35}) EXPECT_EQ(ValueAt(rows_, "k", at, 300), kNothing);
}

TEST_F(BitemporalTableTest, RefusesAnEmptyIntervalAndIgnoresARepeat) {
  EXPECT_EQ(Table().Assert(rows_, 100, "k", "a", {10, 10}).code(),
            absl::StatusCode::kInvalidArgument);
  ASSERT_OK(Table().Assert(rows_, 100, "k", "a", {10}));
  ASSERT_OK(Table().Assert(rows_, 200, "k", "a", {20, 30}));
  EXPECT_EQ(Table().Current(rows_, "")->size(), 1);
  EXPECT_EQ(Table().Superseded(rows_, "")->size(), 0);
}

// The model is the list of all writes: the last one that covers a moment decides.
class RandomWritesTest : public testing::TestWithParam<int> {
 protected:
  static constexpr Micros kSpan = 40;

  struct Write {
    std::string key;
    // Empty for a retraction.
    std::string value;
    Interval valid;
  };
  struct Record {
    std::vector<Write> writes;
    Micros time = 0;
  };

  int Pick(int bound) { return std::uniform_int_distribution(0, bound - 1)(random_); }
  std::string PickKey() { return std::string("k\0k", 1 + Pick(3)); }

  void Open() {
    database_ = *Database::Open(folder_, {.env = power_.env()});
    const Replica replica = *Replica::Open(
        database_.get(), [this](std::string_view, Micros now, Transaction& transaction) {
          return Apply(records_.back(), now, transaction);
        });
    ASSERT_GE(replica.applied().position, synced_) << "an acknowledged write is lost";
    lost_ += records_.size() - replica.applied().position;
    records_.resize(replica.applied().position);
    // The clock jumps back and forth.
    journal_.emplace(replica, [this] { return absl::FromUnixMicros(records_.size() + Pick(9)); });
  }

  static absl::Status Apply(const Record& record, Micros now, Transaction& transaction) {
    for (const auto& [key, value, valid] : record.writes) {
      RETURN_IF_ERROR(value.empty() ? Table().Retract(transaction, now, key, valid)
                                    : Table().Assert(transaction, now, key, value, valid));
    }
    return absl::OkStatus();
  }

  void AppendRandomRecord() {
    Record& record = records_.emplace_back();
    for (int count = 1 + Pick(3); count > 0; --count) {
      const Micros from = Pick(kSpan);
      record.writes.push_back(
          {PickKey(), Pick(4) == 0 ? "" : std::string(1, 'a' + Pick(3)),
           Interval{Pick(10) == 0 ? kAlways : from, Pick(3) == 0 ? kNever : from + 1 + Pick(10)}});
    }
    const Durability durability = Pick(3) == 0 ? Durability::kSynced : Durability::kBuffered;
    ASSERT_OK_AND_ASSIGN(const Receipt receipt, journal_->Append("", durability));
    record.time = receipt.time;
    if (durability == Durability::kSynced) synced_ = records_.size();
  }

  void Crash() {
    power_.Cut();
    journal_.reset();
    database_.reset();
    power_.Restore(random_);
    Open();
  }

  std::string ModelValue(std::string_view key, Micros at, Micros known_at) const {
    std::string value;
    for (const Record& record : records_) {
      for (const Write& write : record.writes) {
        if (record.time <= known_at && write.key == key && write.valid.Contains(at)) {
          value = write.value;
        }
      }
    }
    return value.empty() ? kNothing : value;
  }

  void CompareWithModel(int probes) {
    for (; probes > 0; --probes) {
      const std::string key = PickKey();
      const Micros at = Pick(kSpan + 20) - 5;
      const Micros known_at = Pick(4) == 0 ? kNever : Pick(journal_->Now() + 2);
      ASSERT_EQ(ValueAt(*database_, key, at, known_at), ModelValue(key, at, known_at))
          << "at " << at << " as known at " << known_at;
    }
  }

  void ExpectNoOverlap() {
    std::vector<Version> all = *Table().Current(*database_, "");
    std::ranges::copy(Table().Superseded(*database_, "").value(), std::back_inserter(all));
    const auto meet = [](Interval a, Interval b) { return a.from < b.to && b.from < a.to; };
    for (size_t i = 0; i < all.size(); ++i) {
      for (size_t j = 0; j < i; ++j) {
        ASSERT_FALSE(meet(all[i].known, all[j].known) && meet(all[i].valid, all[j].valid) &&
                     all[i].key == all[j].key);
      }
    }
  }

  std::mt19937 random_{static_cast<unsigned>(GetParam())};
  const std::filesystem::path folder_ = NewTestFolder();
  PowerLoss power_;
  std::unique_ptr<Database> database_;
  std::optional<EmbeddedJournal> journal_;
  std::vector<Record> records_;
  size_t synced_ = 0;
  size_t lost_ = 0;
};

TEST_P(RandomWritesTest, AgreeWithTheModelThroughCrashes) {
  ASSERT_NO_FATAL_FAILURE(Open());
  for (int step = 1; step <= 300; ++step) {
    ASSERT_NO_FATAL_FAILURE(AppendRandomRecord());
    if (Pick(40) == 0) {
      ASSERT_OK(database_->StartFlush());
    }
    if (step % 25 == 0) {
      ASSERT_NO_FATAL_FAILURE(Crash());
    }
    ASSERT_NO_FATAL_FAILURE(CompareWithModel(10));
  }
  ExpectNoOverlap();
  EXPECT_GT(lost_, 0) << "no crash dropped a write, so none was tested";
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomWritesTest, testing::Range(1, 6));

}  // namespace
}  // namespace codelore::storage
