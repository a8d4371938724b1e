// Decides how one call site ends: resolved, possible, external or unresolved.
#ifndef CODELORE_SERVICES_INGEST_LINK_CALL_TARGETS_H_
#define CODELORE_SERVICES_INGEST_LINK_CALL_TARGETS_H_

#include <cstdint>

#include "absl/container/inlined_vector.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {

struct CallTarget {
  uint64_t node = 0;
  // The node of the receiver's static type, if the call is dispatched at run time.
  uint64_t receiver_type = 0;
  // A compiler would name it, or one of several such. Otherwise it only runs as a consequence,
  // like the constructor of a class that is called.
  bool is_named = true;
};

struct CallOutcome {
  // Whether the one named target is the only thing that the callee can be.
  bool is_resolved() const;

  absl::InlinedVector<CallTarget, 2> targets;
  // The class whose constructor is the target.
  uint64_t constructed = 0;
  // What else the callee may be.
  bool may_be_external = false;
  bool may_be_unknown = false;
  // A parameter, or a function that is no node: there is nothing to link it to.
  bool may_be_local = false;
};

CallOutcome FindCallTargets(Resolver& resolver, ExprRef call);

// The node that a call of `function` on a `receiver` is dispatched by; 0 if it is not.
uint64_t DispatchType(DeclRef function, DeclRef receiver);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_CALL_TARGETS_H_
