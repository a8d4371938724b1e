#include "services/graph/cypher/testing/fuzzer.h"

#include <map>
#include <random>
#include <string_view>
#include <vector>

#include "absl/log/check.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/encoding/utf8.h"
#include "services/graph/cypher/engine.h"
#include "services/graph/cypher/functions/function.h"
#include "services/graph/cypher/testing/memory_graph.h"

namespace codelore::cypher {
namespace {

// `#X` stands for one of the choices of X, which `~` and a space separate. The first choice ends
// recursion. #F is any function, and #U hides a type from the checker so that the evaluator meets
// it.
const std::map<char, std::string_view>& Grammar() {
  static const auto& grammar = *new std::map<char, std::string_view>{
      {'Q', R"(#S #R ~ #S #C #R ~ #S #C #C #R ~ EXPLAIN #S #C #R ~ #S #R UNION #S RETURN *)"},
      {'S', R"(MATCH p = (a)-[r]->(b) WITH *, coalesce(#L) AS x
               ~ MATCH (a:A), p = (b)-[r:T]-() UNWIND [#L, #L, null] AS x)"},
      {'C', R"(WITH * ~ MATCH #P ~ MATCH #P, #P WHERE #B ~ OPTIONAL MATCH #P WHERE #B
               ~ UNWIND #E AS y ~ MATCH q = shortestPath(#N-[*]-#N) ~ WITH DISTINCT * WHERE #B
               ~ MATCH q = allShortestPaths(#N-[:T*0..3]->#N) WHERE none(a IN nodes(q) WHERE #B)
               ~ MATCH q = #P WHERE all(r IN relationships(q) WHERE #B)
               ~ WITH a, b, r, p, #A AS x #O ~ WITH *, #E AS x #O WHERE #B
               ~ CALL db.labels() YIELD label
               ~ CALL { WITH * #C RETURN #E AS z #O UNION RETURN 1 AS z })"},
      {'R', R"(RETURN * ~ RETURN #E ~ RETURN DISTINCT *, #E #O ~ RETURN #V, #A ~ RETURN #E #O
               ~ RETURN #A, [#A] ORDER BY count(*))"},
      {'O', R"( ~ ORDER BY #E ~ ORDER BY #V DESC, #E LIMIT 2 ~ SKIP 1 ~ LIMIT coalesce(#L))"},
      {'P', R"(#N ~ #N#H#N ~ #N#H#N#H#N)"},
      {'N', R"((a) ~ (b) ~ () ~ (c) ~ (c:A|B) ~ (:A:B) ~ (d {name: #E}) ~ (x) ~ (c WHERE #B))"},
      {'H', R"(--> ~ -- ~ <-[:T]- ~ -[r]- ~ -[s:T|U {n: #E}]-> ~ -[*0..2]- ~ <-[t*]-
               ~ -[*..3 {n: 1}]-> ~ -[x*]->)"},
      {'A', R"(count(*) ~ collect(#E) ~ count(DISTINCT #E) ~ sum(#U) ~ min(#E) ~ stDev(#U)
               ~ percentileCont(#U, #U))"},
      {'V', R"(x ~ x ~ x ~ a ~ b ~ r ~ p ~ a.name ~ b.n ~ r.n)"},
      {'L', R"(1 ~ 0 ~ -1 ~ 0.5 ~ 1e308 ~ 0.0 / 0 ~ 9223372036854775807 ~ -9223372036854775808
               ~ null ~ true ~ '' ~ 'a' ~ 'é\n🧐' ~ '(a|' ~ 'P1Y2.5DT3S' ~ '2026-03-31T10:00+01'
               ~ [] ~ [1, null, 'a'] ~ {days: 1e12} ~ {year: 9999} ~ $list ~ date('2026-01-31')
               ~ duration('P1M'))"},
      {'U', R"(x ~ coalesce(#E) ~ coalesce(#V) ~ coalesce(#L))"},
      {'B', R"(true ~ #U = #U ~ #V = #E ~ #U < #U <= #U ~ NOT #B ~ (#B AND #B) ~ (#B OR #B XOR #B)
               ~ #V IN #U ~ #E IS NULL ~ #V STARTS WITH #E ~ #U CONTAINS #U ~ #U =~#U ~ #U:A
               ~ (a)-[*]-() ~ EXISTS { MATCH #P WHERE #B } ~ single(x IN #U WHERE #B))"},
      {'E', R"(#V ~ #V ~ #L ~ #L ~ (#B) ~ #E + #E ~ #U - #U ~ #U * #U ~ #U / #U ~ #U % #U ^ #U ~ -#U
               ~ #F(#U) ~ #F(#U) ~ #F(#U) ~ #F(#U, #U) ~ #F(#U, #U, #U) ~ #V[#E] ~ #U[#E..#E]
               ~ [#E, #E] ~ {k: #E} ~ #U.year ~ a {.*, k: #E} ~ [x IN #U WHERE #B | #E]
               ~ [#N#H#N | #E] ~ reduce(t = #E, x IN #U | t + #E) ~ CASE #E WHEN #E THEN #E END
               ~ CASE WHEN #B THEN #E ELSE #E END ~ COUNT { #P } ~ shortestPath((a)-[*]-(b))
               ~ COLLECT { MATCH #P RETURN #E #O })"},
  };
  return grammar;
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  std::string Query() {
    std::string query = Expand("#Q", 0);
    for (size_t damage = Below(2) * Below(4); damage > 0; --damage) Damage(query);
    return query;
  }

 private:
  static constexpr int kMaxDepth = 5;

  size_t Below(size_t bound) { return random_() % bound; }

  std::string Expand(std::string_view text, int depth) {
    std::string result;
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] != '#') {
        result += text[i];
      } else if (text[++i] == 'F') {
        static const auto& names = *new std::vector(FunctionNames());
        result += names[Below(names.size())];
      } else {
        const std::vector<std::string_view> choices = absl::StrSplit(Grammar().at(text[i]), "~ ");
        const size_t choice = depth < kMaxDepth ? Below(choices.size()) : 0;
        result += Expand(absl::StripAsciiWhitespace(choices[choice]), depth + 1);
      }
    }
    return result;
  }

  void Damage(std::string& query) {
    constexpr std::string_view kPunctuation = "()[]{}<>-*.:,|'\"`\\$/ 09exu\n";
    const size_t at = Below(query.size() + 1);
    const std::string piece = query.substr(Below(query.size() + 1), Below(12));
    switch (Below(6)) {
      case 0:
        query.resize(at);
        break;
      case 1:
        query.erase(at, Below(8));
        break;
      case 2:
        query.insert(at, 1, static_cast<char>(random_()));
        break;
      case 3:
        query.insert(at, 1, kPunctuation[Below(kPunctuation.size())]);
        break;
      case 4:
        query.insert(at, piece);
        break;
      default:
        for (size_t copies = Below(600); copies > 0; --copies) query.insert(at, piece);
    }
  }

  std::mt19937_64 random_;
};

// Empty if all is well.
std::string Judge(const Outcome& outcome) {
  const std::string_view message = outcome.status.message();
  if (!IsValidUtf8(message)) return "the message is not UTF-8";
  if (absl::IsInvalidArgument(outcome.status) && !message.starts_with("line ")) {
    return absl::StrCat("the message has no place: ", message);
  }
  return "";
}

MemoryGraph* NewGraph() {
  auto* graph = new MemoryGraph;
  CHECK_OK(graph->Load(R"(CREATE (a:A {name: 'a', n: 1})-[:T {n: 1}]->(b:A:B {name: 'ab', n: 2.5}),
                                 (b)-[:U]->(c {n: [1]})-[:T]->(a), (b)-[:T {n: 1}]->(b))"));
  graph->AddIndex("name");
  return graph;
}

}  // namespace

std::string FuzzQuery(uint64_t number) { return Generator(number).Query(); }

void TryQuery(std::string_view query, FuzzReport& report) {
  static MemoryGraph& graph = *NewGraph();
  const Value parameters =
      Value::Map({Value::String("list"), Value::List({Value::String("a"), Value()})});
  const Limits limits = {.time = absl::Milliseconds(200), .memory_bytes = 16 << 20};
  const int64_t bytes_before = metered_bytes;
  std::string problem;
  const Outcome outcome = Run(query, parameters, graph, limits, [&](std::span<const Value> row) {
    for (const Value& cell : row) {
      if (cell.is(Type::kString) && !IsValidUtf8(cell.string())) problem = "a string is not UTF-8";
    }
    return true;
  });
  ++(outcome.status.ok() ? report.answered
     : outcome.has_run   ? report.failed_running
                         : report.refused);
  problem += metered_bytes == bytes_before ? Judge(outcome) : "it leaked memory";
  if (!problem.empty()) report.problem = absl::StrCat(absl::CEscape(query), ": ", problem);
}

FuzzReport Fuzz(uint64_t first, uint64_t count) {
  FuzzReport report;
  for (uint64_t number = first; number < first + count && report.problem.empty(); ++number) {
    TryQuery(FuzzQuery(number), report);
  }
  return report;
}

}  // namespace codelore::cypher
