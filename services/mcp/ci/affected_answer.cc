#include "services/mcp/ci/affected_answer.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "lib/status/macros.h"
#include "services/mcp/ci/affected_tests.h"
#include "services/mcp/ci/wording.h"
#include "services/mcp/render/name_some.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMostNamed = 5;

Answer Render(const v1::Selection& selection) {
  Answer answer;
  answer.Add(Verdict(selection));
  if (!selection.all() && !selection.widenings().empty()) {
    answer.Add(NameSome(selection.widenings(), kMostNamed, selection.widenings_size(), Describe));
  }
  if (selection.unreached_total() > 0) {
    answer.Add("no test is seen to use " +
               NameSome(selection.unreached(), kMostNamed, selection.unreached_total(),
                        [](const auto& symbol) {
                          return absl::StrCat(symbol.path(), ":", symbol.line(), " ",
                                              symbol.symbol());
                        }));
  }
  answer.StartSection("Tests, likeliest to fail first:", "test files");
  for (const v1::SelectedTest& test : selection.tests()) {
    std::string item = test.path();
    if (!test.functions().empty()) {
      absl::StrAppend(&item, " [", NameSome(test.functions(), kMostNamed), "]");
    }
    if (!test.chain().empty()) absl::StrAppend(&item, ": ", DescribeChain(test));
    answer.Add(std::move(item));
  }
  return answer;
}

}  // namespace

absl::StatusOr<Answer> AnswerAffectedTests(ToolCall& call) {
  const Arguments& arguments = call.arguments();
  v1::AffectedTestsRequest request;
  for (const std::string& file : arguments.Strings("files")) request.add_files(file);
  request.set_base(arguments.String("base", request.files().empty() ? "HEAD" : ""));
  ASSIGN_OR_RETURN(const v1::SelectionMode mode, ParseSelectionMode(arguments.String("mode")));
  request.set_mode(mode);
  ASSIGN_OR_RETURN(const Snapshot head, call.Resolve());
  ASSIGN_OR_RETURN(v1::AffectedTestsResponse response, FindAffectedTests(call, head, request));
  Answer answer = Render(response.selection());
  answer.AddMessage(std::move(*response.mutable_selection()));
  return answer;
}

}  // namespace codelore::mcp
