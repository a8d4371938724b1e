// Patterns of a text search, against matching each line by itself with no index.
#include "lib/encoding/decode.h"
#include "lib/fuzzing/target.h"
#include "re2/re2.h"
#include "services/graph/search/text_search.h"
#include "services/graph/store/test_snapshot.h"

namespace codelore::graph {
namespace {

// The first line is the pattern, and the rest the text.
void Search(std::string_view input) {
  const std::string decoded = DecodeText(std::string(input)).value_or("");
  std::string_view text = decoded;
  v1::SearchTextRequest request;
  request.set_query(fuzzing::TakeLine(text));
  if (text.empty()) return;
  TestFile file = {.text = std::string(text)};
  file.graph.set_path("a.txt");
  file.graph.set_size(text.size());
  v1::Symbol& symbol = *file.graph.add_symbols();
  symbol.set_id(1);
  symbol.set_kind(v1::NODE_KIND_FILE);
  symbol.set_name("a.txt");
  const std::shared_ptr<const Snapshot> snapshot = MakeTestSnapshot({file});

  // Some letters of other scripts are forms of ASCII ones, which a search may ignore.
  const bool ignores_case =
      input.size() % 2 == 0 && std::ranges::all_of(input, absl::ascii_isascii);
  request.set_case_sensitive(!ignores_case);
  RE2::Options options(RE2::Quiet);
  options.set_case_sensitive(!ignores_case);
  for (const v1::TextMode mode :
       {v1::TEXT_MODE_LITERAL, v1::TEXT_MODE_REGEX, v1::TEXT_MODE_FUZZY}) {
    request.set_mode(mode);
    const auto response = SearchText(*snapshot, request, rpc::CallScope());
    if (!fuzzing::Accepted(response)) continue;
    for (const v1::TextMatch& match : response->matches()) fuzzing::CheckText(match.text());
    if (mode == v1::TEXT_MODE_FUZZY || response->truncated()) continue;
    options.set_literal(mode == v1::TEXT_MODE_LITERAL);
    const RE2 pattern(request.query(), options);
    uint32_t lines = 0;
    for (std::string_view rest = text; !rest.empty();) {
      lines += RE2::PartialMatch(fuzzing::TakeLine(rest), pattern);
    }
    CHECK_EQ(response->total(), lines) << v1::TextMode_Name(mode);
  }
}

const fuzzing::Registration kTextSearch({.name = "text_search", .run = Search});

}  // namespace
}  // namespace codelore::graph
