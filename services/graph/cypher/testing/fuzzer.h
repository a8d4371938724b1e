// Feeds the engine queries from a random grammar, many of them damaged, and runs those that pass on
// a small graph. A crash ends the process; all else that it checks is in the report.
#ifndef CODELORE_SERVICES_GRAPH_CYPHER_TESTING_FUZZER_H_
#define CODELORE_SERVICES_GRAPH_CYPHER_TESTING_FUZZER_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace codelore::cypher {

struct FuzzReport {
  int64_t refused = 0;
  int64_t failed_running = 0;
  int64_t answered = 0;
  // The first query whose failure had no place or no valid text, or which leaked memory, and why.
  std::string problem;
};

// Query n depends only on n, so a failure can be repeated alone.
std::string FuzzQuery(uint64_t number);
FuzzReport Fuzz(uint64_t first, uint64_t count);

// Adds the outcome of any one query to the report. Not thread-safe.
void TryQuery(std::string_view query, FuzzReport& report);

}  // namespace codelore::cypher

#endif  // CODELORE_SERVICES_GRAPH_CYPHER_TESTING_FUZZER_H_
