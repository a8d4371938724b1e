// Derives the calls that may happen although the linker did not name their targets.
//
// They are derived on reading because they depend on files that the caller does not know of: were
// they stored, a new subclass would change the record of every file that calls its base.
//
// Dispatch: `shape.area()` is linked to Shape.area with the receiver type Shape. It may also run
// Circle.area, since Circle overrides Shape.area and is a subtype of Shape. `square.area()`, linked
// to the inherited Shape.area with the receiver type Square, may not.
//
// Guess: an unresolved `x.area()` may run each method named "area" in a language that the caller's
// can call, if there are at most Snapshot::kMaxGuesses. Test code counts only for test code.
#ifndef CODELORE_SERVICES_GRAPH_STORE_POSSIBLE_CALLS_H_
#define CODELORE_SERVICES_GRAPH_STORE_POSSIBLE_CALLS_H_

#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "services/graph/store/snapshot.h"

namespace codelore::graph {

// Short-lived and not thread-safe. AddFrom and AddTo describe the same edges, in no order and
// perhaps more than once.
class PossibleCalls {
 public:
  using Methods = absl::InlinedVector<Node, Snapshot::kMaxGuesses>;

  explicit PossibleCalls(const Snapshot& snapshot) : snapshot_(snapshot) {}

  void AddFrom(Node caller, std::vector<Edge>& edges);
  void AddTo(Node method, std::vector<Edge>& edges);

  // What an unresolved call of `name` in `caller` may mean. Valid until the next call.
  const Methods& Guesses(Node caller, std::string_view name);

 private:
  // A name, a language family, and whether test code counts.
  using GuessKey = std::tuple<std::string_view, std::string_view, bool>;

  void AddDispatchesFrom(Node caller, const LinkRow& link, std::vector<Edge>& edges) const;
  void AddDispatchesTo(Node method, std::vector<Edge>& edges) const;
  Methods FindGuesses(const GuessKey& key) const;

  const Snapshot& snapshot_;
  absl::flat_hash_map<GuessKey, Methods> guesses_;
};

}  // namespace codelore::graph

#endif  // CODELORE_SERVICES_GRAPH_STORE_POSSIBLE_CALLS_H_
