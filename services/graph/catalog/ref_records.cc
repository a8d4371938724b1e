#include "services/graph/catalog/ref_records.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/container/btree_set.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "services/graph/store/partition.h"

namespace codelore::graph {
namespace {

constexpr std::string_view kCheckoutPrefix = "checkouts/";

void NoteUse(std::string_view repository, std::string_view checkout, storage::Micros time,
             storage::Transaction& transaction) {
  if (checkout.empty()) return;
  stored::Moment use;
  use.set_name(checkout);
  use.set_time(time);
  transaction.Put(CheckoutKey(repository, checkout), use.SerializeAsString());
}

absl::Status DropCheckout(std::string_view repository, std::string_view checkout,
                          storage::Transaction& transaction) {
  const storage::BitemporalTable table = RefTable(repository);
  ASSIGN_OR_RETURN(const auto versions,
                   table.Current(transaction, absl::StrCat(kCheckoutPrefix, checkout)));
  absl::btree_set<std::string_view> refs;
  for (const storage::Version& version : versions) {
    if (CheckoutOf(version.key) == checkout) refs.insert(version.key);
  }
  for (const std::string_view ref : refs) RETURN_IF_ERROR(table.Erase(transaction, ref));
  transaction.Delete(CheckoutKey(repository, checkout));
  return absl::OkStatus();
}

}  // namespace

storage::BitemporalTable RefTable(std::string_view repository) {
  return storage::BitemporalTable(KeyOf(repository, Space::kRefs));
}

std::string_view CheckoutOf(std::string_view ref) {
  return absl::ConsumePrefix(&ref, kCheckoutPrefix) ? ref.substr(0, ref.find('/')) : "";
}

storage::Key CheckoutKey(std::string_view repository, std::string_view checkout) {
  return KeyOf(repository, Space::kCheckouts).Rest(checkout);
}

storage::Interval IntervalOf(const stored::Record::Move& move, storage::Micros now) {
  return {move.valid_from() == 0 ? now : move.valid_from(),
          move.valid_to() == 0 ? storage::kNever : move.valid_to()};
}

bool HasExpired(const storage::Version& version, const Cutoffs& cutoffs) {
  const storage::Micros past_since = version.known.to != storage::kNever
                                         ? version.known.to
                                         : std::max(version.valid.to, version.known.from);
  stored::RefTarget target;
  const bool uncommitted = target.ParseFromString(version.value) && target.uncommitted();
  return past_since < (uncommitted ? cutoffs.uncommitted_before() : cutoffs.committed_before());
}

absl::Status ApplyMove(std::string_view repository, const stored::Record::Move& move,
                       storage::Micros time, storage::Transaction& transaction) {
  const storage::BitemporalTable table = RefTable(repository);
  const storage::Interval valid = IntervalOf(move, time);
  if (move.target().snapshot().empty()) return table.End(transaction, time, move.ref(), valid.from);
  return table.Assert(transaction, time, move.ref(), move.target().SerializeAsString(), valid);
}

absl::Status ApplyMoveRefs(const stored::Record& record, storage::Micros time,
                           storage::Transaction& transaction) {
  const storage::BitemporalTable table = RefTable(record.repository());
  for (const auto& [ref, expected] : record.move_refs().if_valid_from()) {
    const absl::StatusOr<storage::Version> present = table.Read(transaction, ref, time);
    const bool has_none =
        absl::IsNotFound(present.status()) || absl::IsOutOfRange(present.status());
    if (!has_none) RETURN_IF_ERROR(present.status());
    if ((has_none ? 0 : present->valid.from) != expected) {
      return absl::AbortedError("a ref has moved since it was read");
    }
  }
  for (const stored::Record::Move& move : record.move_refs().moves()) {
    RETURN_IF_ERROR(ApplyMove(record.repository(), move, time, transaction));
    NoteUse(record.repository(), CheckoutOf(move.ref()), time, transaction);
  }
  return absl::OkStatus();
}

absl::Status ApplyDropRefs(const stored::Record& record, storage::Transaction& transaction) {
  const storage::BitemporalTable table = RefTable(record.repository());
  for (const std::string& ref : record.drop_refs().refs()) {
    RETURN_IF_ERROR(table.Erase(transaction, ref));
  }
  return absl::OkStatus();
}

absl::Status ApplyExpireRefs(const stored::Record& record, storage::Transaction& transaction) {
  const Cutoffs& cutoffs = record.expire_refs();
  std::vector<std::string> unused;
  RETURN_IF_ERROR(transaction.ScanMessages<stored::Moment>(
      KeyOf(record.repository(), Space::kCheckouts).range(),
      [&](std::string_view, const stored::Moment& use) {
        if (use.time() < cutoffs.checkouts_unused_since()) unused.push_back(use.name());
        return true;
      }));
  for (const std::string& checkout : unused) {
    RETURN_IF_ERROR(DropCheckout(record.repository(), checkout, transaction));
  }
  return RefTable(record.repository()).Expire(transaction, [&](const storage::Version& version) {
    return HasExpired(version, cutoffs);
  });
}

absl::Status ApplyUseCheckout(const stored::Record& record, storage::Micros time,
                              storage::Transaction& transaction) {
  NoteUse(record.repository(), record.use_checkout(), time, transaction);
  return absl::OkStatus();
}

}  // namespace codelore::graph
