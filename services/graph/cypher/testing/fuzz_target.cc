// Any text as a query, for the fuzzers of tests/fuzz.
#include "lib/fuzzing/target.h"
#include "services/graph/cypher/testing/fuzzer.h"

namespace codelore::cypher {
namespace {

void RunQuery(std::string_view query) {
  FuzzReport report;
  TryQuery(query, report);
  CHECK(report.problem.empty()) << report.problem;
}

// The input only picks a query from the grammar, which gets further than mutation alone.
void RunGeneratedQuery(std::string_view input) {
  RunQuery(FuzzQuery(std::hash<std::string_view>()(input)));
}

const fuzzing::Registration kText({.name = "cypher", .run = RunQuery});
const fuzzing::Registration kGrammar({.name = "cypher_grammar", .run = RunGeneratedQuery});

}  // namespace
}  // namespace codelore::cypher
