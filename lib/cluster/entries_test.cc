#include "lib/cluster/entries.h"

#include <string>
#include <vector>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "lib/status/testing.h"
#include "lib/storage/test_folder.h"

namespace codelore::cluster {
namespace {

using storage::Key;
using testing::HasSubstr;

// A record adds its value to that of its key. The key "refused" is, and "newer" is not understood.
using Record = stored::LogEntry::Row;

absl::Status Add(std::string_view bytes, storage::Micros /*time*/,
                 storage::Transaction& transaction) {
  ASSIGN_OR_RETURN(const Record record, storage::Parse<Record>(bytes));
  ASSIGN_OR_RETURN(const auto earlier, transaction.Get(record.key()));
  transaction.Put(Key().Rest(record.key()), earlier.value_or("") + record.value());
  if (record.key() == "newer") return absl::UnimplementedError("newer");
  return record.key() == "refused" ? absl::AbortedError("no") : absl::OkStatus();
}

class EntriesTest : public testing::Test {
 protected:
  stored::LogEntry Entry(const std::string& key, const std::string& value) const {
    Record record;
    record.set_key(key);
    record.set_value(value);
    stored::LogEntry entry;
    GiveNewId(entry);
    entry.set_issued(last_.time);
    entry.set_record(record.SerializeAsString());
    return entry;
  }

  std::vector<std::string> Messages(const stored::LogEntry& entry) const {
    return *MessagesOf(entry, last_.time);
  }

  absl::StatusOr<std::optional<Applied>> Apply(const std::string& value,
                                               absl::Duration later = {}) {
    ASSIGN_OR_RETURN(const stored::LogMessage message, ReadMessage(value));
    const storage::Receipt next = {last_.position + 1,
                                   last_.time + 1 + absl::ToInt64Microseconds(later)};
    storage::Transaction transaction(database_.get());
    ASSIGN_OR_RETURN(auto applied, ApplyMessage(schema_, message, next, last_.time, transaction));
    RETURN_IF_ERROR(database_->Write(transaction, storage::Durability::kBuffered));
    last_ = next;
    return applied;
  }

  std::string ValueOf(std::string_view key) const { return database_->Get(key)->value_or("none"); }

  int CountKeys() const {
    int count = 0;
    EXPECT_OK(database_->Scan({}, [&](auto, auto) { return ++count > 0; }));
    return count;
  }

  const storage::Schema schema_ = {.apply = Add, .record = &Record::default_instance()};
  const std::unique_ptr<storage::Database> database_ =
      *storage::Database::Open(storage::NewTestFolder());
  storage::Receipt last_ = {0, 1'700'000'000'000'000};
};

TEST_F(EntriesTest, PartsThatInterleaveGiveWholeEntries) {
  const std::string large(2'500'000, 'x');
  const auto one = Messages(Entry("one", large + "1"));
  const auto two = Messages(Entry("two", large + "2"));
  ASSERT_EQ(one.size(), 3);
  for (const std::string& part : {one[0], two[0], two[1], one[1]})
    ASSERT_FALSE(Apply(part)->has_value());
  EXPECT_EQ(ValueOf("one"), "none");
  for (const std::string& part : {two[2], one[2]}) ASSERT_TRUE(Apply(part)->has_value());
  EXPECT_TRUE(ValueOf("one") == large + "1" && ValueOf("two") == large + "2");
}

TEST_F(EntriesTest, AnEntryThatLostAPartLeavesNothing) {
  const auto gap = Messages(Entry("gap", std::string(2'500'000, 'x')));
  const auto cut = Messages(Entry("cut", std::string(2'500'000, 'x')));
  for (const std::string& part : {gap[0], gap[2], cut[0], cut[1]})
    ASSERT_FALSE(Apply(part)->has_value());
  EXPECT_FALSE(Apply(cut[2], kMemory + absl::Minutes(2))->has_value());
  EXPECT_EQ(CountKeys(), 1);  // The time of the last change.
}

TEST_F(EntriesTest, ARepeatChangesNothingAndGetsTheFirstOutcome) {
  const stored::LogEntry entry = Entry("key", "a");
  const stored::LogOutcome first = (*Apply(Messages(entry)[0]))->outcome;
  ASSERT_OK(Apply(Messages(Entry("key", "b"))[0]));
  EXPECT_EQ((*Apply(Messages(entry)[0], kMemory / 2))->outcome.time(), first.time());
  EXPECT_EQ(ValueOf("key"), "ab");
  const int before = CountKeys();
  stored::LogEntry tick;
  GiveNewId(tick);
  ASSERT_OK(Apply(Messages(tick)[0], kMemory));
  EXPECT_EQ(CountKeys(), before - 2);
}

TEST_F(EntriesTest, ARefusalIsAnOutcome) {
  ASSERT_OK_AND_ASSIGN(const auto applied, Apply(Messages(Entry("refused", "a"))[0]));
  EXPECT_EQ(applied->outcome.code(), static_cast<int>(absl::StatusCode::kAborted));
  EXPECT_EQ(ValueOf("refused"), "none");
}

TEST_F(EntriesTest, AnythingNewerStopsTheReplicaAndNoWriterSendsIt) {
  const std::string unknown_field = "\xf8\x01\x01";
  stored::LogEntry with_field = Entry("key", "a");
  const std::string plain = with_field.record();
  *with_field.mutable_record() += unknown_field;
  stored::LogEntry with_schema = Entry("key", "a");
  with_schema.set_schema(2);
  for (const std::string& message :
       {Messages(with_field)[0], Messages(with_schema)[0], Messages(Entry("newer", ""))[0],
        Messages(Entry("key", "a"))[0] + unknown_field}) {
    const absl::Status status = Apply(message).status();
    EXPECT_TRUE(absl::IsUnimplemented(status));
    EXPECT_THAT(status.message(), HasSubstr("newer"));
  }
  EXPECT_EQ(CountKeys(), 0);
  EXPECT_EQ(*Vetted(schema_, with_field.record()), plain);
  EXPECT_TRUE(absl::IsInvalidArgument(Vetted(schema_, "\xff").status()));
}

}  // namespace
}  // namespace codelore::cluster
