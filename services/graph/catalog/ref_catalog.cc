#include "services/graph/catalog/ref_catalog.h"

#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/text/moments.h"
#include "services/graph/catalog/ref_records.h"
#include "services/graph/store/turns.h"

namespace codelore::graph {
namespace {

// Reading a checkout's ref records its use, but only this often.
constexpr absl::Duration kUseResolution = absl::Hours(24);

// Other timelines jump between branches, which would look like changes to symbols.
bool IsBranch(std::string_view ref) {
  return ref.starts_with("branches/") || ref.find("/branches/") != std::string_view::npos;
}

absl::StatusOr<v1::RefState> StateOf(const Partition& partition, const storage::Version& version) {
  ASSIGN_OR_RETURN(const auto target,
                   partition.database->Checked(storage::Parse<stored::RefTarget>(version.value)));
  v1::RefState state;
  state.set_ref(version.key);
  state.set_snapshot(target.snapshot());
  state.set_commit(target.commit());
  state.set_revision(target.revision());
  state.set_uncommitted(target.uncommitted());
  state.set_valid_from(version.valid.from);
  state.set_valid_to(version.valid.to == storage::kNever ? 0 : version.valid.to);
  return state;
}

absl::StatusOr<stored::Record::Move> MoveTo(const v1::RefState& state) {
  if (state.ref().empty() || state.ref().size() > RefCatalog::kMaxNameBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("a ref's name must have 1 to ", RefCatalog::kMaxNameBytes, " bytes"));
  }
  stored::Record::Move move;
  move.set_ref(state.ref());
  move.mutable_target()->set_snapshot(state.snapshot());
  move.mutable_target()->set_commit(state.commit());
  move.mutable_target()->set_revision(state.revision());
  move.mutable_target()->set_uncommitted(state.uncommitted());
  move.set_valid_from(state.valid_from());
  move.set_valid_to(state.valid_to());
  return move;
}

absl::Status Explain(const absl::Status& miss, const v1::ReadRefRequest& request,
                     storage::Micros at) {
  if (!absl::IsNotFound(miss) && !absl::IsOutOfRange(miss)) return miss;
  return absl::Status(
      miss.code(),
      absl::StrCat(
          "the state of ", request.ref(), " at ", FormatPreciseMoment(at),
          request.has_known_at() ? " as known at " + FormatPreciseMoment(request.known_at()) : "",
          absl::IsNotFound(miss) ? " is not recorded" : " has expired"));
}

}  // namespace

absl::StatusOr<v1::MoveRefResponse> RefCatalog::Move(const v1::MoveRefRequest& request) {
  const storage::Micros now = repository_.partition.journal->Now();
  stored::Record record;
  *record.mutable_move_refs()->mutable_if_valid_from() = request.if_valid_from();
  // Conditions are checked where the record is applied.
  bool all_known = request.if_valid_from().empty();
  for (const v1::RefState& state : request.moves()) {
    ASSIGN_OR_RETURN(stored::Record::Move move, MoveTo(state));
    ASSIGN_OR_RETURN(const bool is_stored, repository_.manifests.Hold(state.snapshot()));
    if (!is_stored && !state.snapshot().empty()) {
      return absl::NotFoundError(absl::StrCat("cannot move ", state.ref(), " to snapshot \"",
                                              state.snapshot(), "\", which is not stored"));
    }
    if (all_known) {
      ASSIGN_OR_RETURN(all_known, IsKnown(move, now));
    }
    *record.mutable_move_refs()->add_moves() = std::move(move);
  }
  v1::MoveRefResponse response;
  if (all_known) {
    for (const v1::RefState& state : request.moves()) RETURN_IF_ERROR(NoteUse(state.ref(), now));
    response.set_known_at(repository_.partition.journal->Now());
    return response;
  }
  ASSIGN_OR_RETURN(const storage::Receipt receipt,
                   repository_.partition.Append(std::move(record), storage::Durability::kSynced));
  response.set_known_at(receipt.time);
  return response;
}

absl::StatusOr<v1::ReadRefResponse> RefCatalog::Read(const v1::ReadRefRequest& request) {
  const Partition& partition = repository_.partition;
  const storage::Micros now = partition.journal->Now();
  const storage::Micros known_at = request.has_known_at() ? request.known_at() : now;
  const storage::Micros at = request.has_at() ? request.at() : known_at;
  if (known_at > now) {
    return absl::InvalidArgumentError(
        absl::StrCat("knownAt is in the future: ", FormatPreciseMoment(known_at), " is later than ",
                     FormatPreciseMoment(now)));
  }
  if (request.has_known_at()) RETURN_IF_ERROR(partition.journal->Settle(known_at));
  const absl::StatusOr<storage::Version> version =
      RefTable(partition.repository).Read(*partition.database, request.ref(), at, known_at);
  if (!version.ok()) return Explain(version.status(), request, at);
  v1::ReadRefResponse response;
  ASSIGN_OR_RETURN(*response.mutable_state(), StateOf(partition, *version));
  ASSIGN_OR_RETURN(const bool is_stored, repository_.manifests.Hold(response.state().snapshot()));
  if (!is_stored) return Explain(absl::OutOfRangeError(""), request, at);
  // A full disk must not fail a read.
  NoteUse(request.ref(), now).IgnoreError();
  return response;
}

absl::StatusOr<v1::ListRefsResponse> RefCatalog::List(const v1::ListRefsRequest& request) const {
  const Partition& partition = repository_.partition;
  ASSIGN_OR_RETURN(const auto versions,
                   RefTable(partition.repository).Current(*partition.database, request.prefix()));
  const storage::Micros now = partition.journal->Now();
  v1::ListRefsResponse response;
  for (const storage::Version& version : versions) {
    if (!request.with_history() && !version.valid.Contains(now)) continue;
    ASSIGN_OR_RETURN(*response.add_states(), StateOf(partition, version));
  }
  return response;
}

absl::StatusOr<v1::DropRefsResponse> RefCatalog::Drop(const v1::DropRefsRequest& request) {
  stored::Record record;
  *record.mutable_drop_refs()->mutable_refs() = request.refs();
  RETURN_IF_ERROR(
      repository_.partition.Append(std::move(record), storage::Durability::kSynced).status());
  return v1::DropRefsResponse();
}

absl::StatusOr<std::vector<RefCatalog::Step>> RefCatalog::ExpiringSteps(
    const Cutoffs& cutoffs) const {
  const Partition& partition = repository_.partition;
  ASSIGN_OR_RETURN(const auto versions,
                   RefTable(partition.repository).Current(*partition.database, ""));
  std::vector<Step> steps;
  std::optional<v1::RefState> expiring;
  for (const storage::Version& version : versions) {
    ASSIGN_OR_RETURN(v1::RefState state, StateOf(partition, version));
    if (state.uncommitted() || !IsBranch(state.ref())) continue;
    if (expiring && expiring->ref() == state.ref()) steps.push_back({*expiring, state});
    expiring.reset();
    if (HasExpired(version, cutoffs)) expiring = std::move(state);
  }
  return steps;
}

absl::Status RefCatalog::Expire(const Cutoffs& cutoffs) {
  stored::Record record;
  *record.mutable_expire_refs() = cutoffs;
  return repository_.partition.Append(std::move(record), storage::Durability::kBuffered).status();
}

absl::StatusOr<Roots> RefCatalog::NamedSnapshots() const {
  const Partition& partition = repository_.partition;
  const storage::BitemporalTable table = RefTable(partition.repository);
  Roots roots;
  ASSIGN_OR_RETURN(roots.began, TimeOfState(partition));
  // In this order, a version that is superseded meanwhile is seen at least once.
  ASSIGN_OR_RETURN(const auto current, table.Current(*partition.database, ""));
  ASSIGN_OR_RETURN(const auto superseded, table.Superseded(*partition.database, ""));
  for (const auto* versions : {&current, &superseded}) {
    for (const storage::Version& version : *versions) {
      ASSIGN_OR_RETURN(const v1::RefState state, StateOf(partition, version));
      roots.named.insert(state.snapshot());
      if (versions == &current && state.valid_to() == 0 && !state.ref().starts_with(kMarkPrefix)) {
        roots.present.insert(state.snapshot());
      }
    }
  }
  return roots;
}

absl::StatusOr<bool> RefCatalog::IsKnown(const stored::Record::Move& move,
                                         storage::Micros now) const {
  const Partition& partition = repository_.partition;
  storage::Transaction trial(partition.database);
  RETURN_IF_ERROR(ApplyMove(partition.repository, move, now, trial));
  return trial.changes().empty();
}

absl::Status RefCatalog::NoteUse(std::string_view ref, storage::Micros now) {
  const Partition& partition = repository_.partition;
  const std::string_view checkout = CheckoutOf(ref);
  if (checkout.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto last, partition.database->GetMessage<stored::Moment>(
                                        CheckoutKey(partition.repository, checkout)));
  if (last && absl::Microseconds(now - last->time()) < kUseResolution) return absl::OkStatus();
  stored::Record record;
  record.set_use_checkout(checkout);
  return partition.Append(std::move(record), storage::Durability::kBuffered).status();
}

}  // namespace codelore::graph
