#include "services/ingest/link/facts_budget.h"

#include <atomic>
#include <utility>

#include "lib/metrics/metrics.h"
#include "services/ingest/extract/facts.h"

namespace codelore::ingest {
namespace {

std::atomic<size_t> budget = size_t{512} << 20;
std::atomic<size_t> counted = 0;

void ReportChange(double bytes) {
  static const metrics::Gauge held("codelore_facts_bytes", "Memory of the parsed files held.");
  held.Add(bytes);
}

}  // namespace

void SetFactsBudget(size_t bytes) { budget = bytes; }

size_t FactsBudget() { return budget; }

size_t MemoryOf(const FileFacts& facts) {
  const auto sum = [](const auto&... arrays) {
    return ((arrays.capacity() * sizeof(arrays[0])) + ...);
  };
  return sizeof facts + sum(facts.name_text, facts.prose, facts.names, facts.name_hashes,
                            facts.scopes, facts.bindings, facts.decls, facts.exprs, facts.symbols,
                            facts.lists, facts.uses, facts.publications, facts.namespaces,
                            facts.properties, facts.dependencies, facts.warnings);
}

std::shared_ptr<const FileFacts> CountFacts(std::shared_ptr<const FileFacts> facts) {
  const FileFacts* same = facts.get();
  const size_t bytes = MemoryOf(*same);
  counted += bytes;
  ReportChange(static_cast<double>(bytes));
  return {same, [owner = std::move(facts), bytes](const FileFacts*) {
            counted -= bytes;
            ReportChange(-static_cast<double>(bytes));
          }};
}

size_t CountedFactsBytes() { return counted; }

}  // namespace codelore::ingest
