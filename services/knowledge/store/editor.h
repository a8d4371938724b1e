// Changes one repository's claims while a record is applied, and keeps their links in step.
#ifndef CODELORE_SERVICES_KNOWLEDGE_STORE_EDITOR_H_
#define CODELORE_SERVICES_KNOWLEDGE_STORE_EDITOR_H_

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/storage/transaction.h"
#include "services/knowledge/store/tables.h"

namespace codelore::knowledge {

// How far an ending or an erasure follows what was taken from a claim. A document, its passages and
// their entities make three levels, but an import can bring a chain of any length.
inline constexpr int kDeepestOrigin = 16;

struct Cause {
  pb::Reason reason = pb::REASON_ENDED;
  std::string_view successor;
};

class Editor {
 public:
  Editor(storage::Transaction* transaction, std::string_view repository, Micros now)
      : transaction_(*transaction), tables_(transaction, repository), now_(now) {}

  storage::Transaction& transaction() { return transaction_; }
  const Tables& tables() const { return tables_; }
  Micros now() const { return now_; }

  struct Period {
    // Default: now, or where the claim began if it is to have ended by now.
    std::optional<Micros> from;
    // Default: where the claim ends already, and at `limit` at the latest.
    std::optional<Micros> to;
    Micros limit = kNever;
  };
  // Makes the claim hold throughout the period, which it returns, and changes nothing if it does
  // already. Giving a claim its own start and an earlier end ends it then. `renews` is as in
  // Record.Write.
  absl::StatusOr<Interval> Assert(pb::Claim claim, const Period& period, bool renews = false);

  // Removes `valid` from the claims of an id, or from the one claim of a key, and from what was
  // taken from them.
  absl::Status End(std::string_view id_or_key, Interval valid, const Cause& cause, int depth = 0);

  // Does to one claim, and to nothing that was taken from it, what was done in another database.
  absl::Status Replay(const pb::Step& step);

  absl::Status NoteUse(std::string_view id);

  // Writes the list of changes, if there were any. It is the last call.
  absl::Status Finish();

 private:
  absl::Status Put(pb::Claim claim, Interval valid, bool is_new);
  absl::Status NoteEndings(std::string_view key, std::vector<pb::Endings::Ending> added);
  absl::Status CopyToEnds(const pb::Claim& claim, const Versions& versions);
  absl::Status CopyToEnds(const pb::Claim& claim);

  storage::Transaction& transaction_;
  const Tables tables_;
  const Micros now_;
  std::set<std::string> added_;
  std::set<std::string> ended_;
  std::set<std::string> updated_;
};

}  // namespace codelore::knowledge

#endif  // CODELORE_SERVICES_KNOWLEDGE_STORE_EDITOR_H_
