// How much memory the parsed facts of all repositories in this process may take. Past it, linking
// drops the facts that it has and loads them again as it needs them. Thread-safe.
#ifndef CODELORE_SERVICES_INGEST_LINK_FACTS_BUDGET_H_
#define CODELORE_SERVICES_INGEST_LINK_FACTS_BUDGET_H_

#include <cstddef>
#include <memory>

namespace codelore::ingest {

struct FileFacts;

void SetFactsBudget(size_t bytes);
size_t FactsBudget();

size_t MemoryOf(const FileFacts& facts);

// The same facts, which are part of CountedFactsBytes() until the last copy of the result ends.
std::shared_ptr<const FileFacts> CountFacts(std::shared_ptr<const FileFacts> facts);
size_t CountedFactsBytes();

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_FACTS_BUDGET_H_
