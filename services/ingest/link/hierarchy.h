// A type's place among others: its bases, and the methods of theirs that it overrides.
#ifndef CODELORE_SERVICES_INGEST_LINK_HIERARCHY_H_
#define CODELORE_SERVICES_INGEST_LINK_HIERARCHY_H_

#include <cstdint>
#include <utility>
#include <vector>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest {

// All of it by node id.
struct Hierarchy {
  std::vector<uint64_t> extends;
  std::vector<uint64_t> implements;
  // Pairs of a method that runs on the type, and a method of an ancestor that it stands in for.
  std::vector<std::pair<uint64_t, uint64_t>> overrides;
};

// `type` is a class, interface or object.
Hierarchy FindHierarchy(Resolver& resolver, DeclRef type);

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_HIERARCHY_H_
