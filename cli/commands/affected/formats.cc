#include "cli/commands/affected/formats.h"

#include <algorithm>
#include <optional>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "lib/encoding/file_name.h"
#include "nlohmann/json.hpp"
#include "services/mcp/ci/wording.h"
#include "services/mcp/json/message_json.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;

// The files that carry the change to the test, without the test itself unless that is what changed.
mcp::Json ReasonOf(const v1::SelectedTest& test) {
  std::vector<std::string_view> paths;
  for (const v1::ChainStep& step : test.chain()) {
    if (paths.empty() || paths.back() != step.path()) paths.push_back(step.path());
  }
  if (paths.size() > 1) paths.pop_back();
  return paths;
}

mcp::Json JsonOf(const v1::SelectedTest& test) {
  mcp::Json object = {{"filePath", test.path()}, {"reason", ReasonOf(test)}};
  if (!test.chain().empty()) object["explanation"] = mcp::DescribeChain(test);
  if (!test.functions().empty()) {
    object["functions"] = Words(test.functions().begin(), test.functions().end());
  }
  return object;
}

template <typename Messages>
mcp::Json JsonOfAll(const Messages& messages) {
  mcp::Json array = mcp::Json::array();
  for (const auto& message : messages) array.push_back(mcp::MessageToJson(message));
  return array;
}

bool IsInGoWorkspace(fs::path folder, const fs::path& root) {
  std::error_code ignored;
  while (!fs::exists(folder / "go.work", ignored)) {
    if (folder == root || folder == folder.parent_path()) return false;
    folder = folder.parent_path();
  }
  return true;
}

}  // namespace

Printout AsPaths(const v1::Selection& selection, const v1::Shard& shard, bool explain) {
  Printout printout;
  for (const v1::SelectedTest& test : selection.tests()) {
    const bool has_chain = explain && !test.chain().empty();
    absl::StrAppend(&printout.text, test.path(), has_chain ? "\t" : "",
                    has_chain ? mcp::DescribeChain(test) : "", "\n");
  }
  if (selection.all() && selection.total_tests() == 0 && shard.index() <= 1) printout.text = ".\n";
  return printout;
}

Printout AsJson(const v1::AffectedTestsResponse& response) {
  const v1::Selection& selection = response.selection();
  mcp::Json object = {{"all", selection.all()}};
  if (selection.all()) object["why"] = selection.why();
  mcp::Json& tests = object["tests"] = mcp::Json::array();
  for (const v1::SelectedTest& test : selection.tests()) tests.push_back(JsonOf(test));
  object["totalTests"] = selection.total_tests();
  object["changedFiles"] = selection.changed_files();
  object["widenings"] = JsonOfAll(selection.widenings());
  object["ignoredFiles"] =
      Words(selection.ignored_files().begin(), selection.ignored_files().end());
  object["unreached"] = JsonOfAll(selection.unreached());
  object["unreachedTotal"] = selection.unreached_total();
  object["revision"] = response.revision();
  if (!response.base_revision().empty()) object["baseRevision"] = response.base_revision();
  return {.text = mcp::DumpJson(object) + "\n"};
}

Printout AsArguments(const Runner& runner, const v1::AffectedTestsResponse& response,
                     const v1::Shard& shard, const fs::path& folder) {
  const v1::Selection& selection = response.selection();
  // A server that is asked from outside a clone names no root.
  const fs::path root =
      response.root().empty() ? folder : fs::path(UnescapeFileName(response.root()));
  const fs::path relative = folder.lexically_relative(root);
  const bool is_inside = !relative.empty() && relative != "." && *relative.begin() != "..";
  const std::string prefix = is_inside ? relative.native() + "/" : "";
  // Without a workspace, go test refuses the packages of another module.
  const bool is_one_module = runner.name == "go" && !IsInGoWorkspace(folder, root);

  std::vector<v1::SelectedTest> tests;
  for (v1::SelectedTest test : selection.tests()) {
    const std::string path = UnescapeFileName(test.path());
    const std::string package = UnescapeFileName(test.package_path());
    const bool is_package_below = package.starts_with(prefix) && !package.empty();
    const bool is_its_language =
        runner.languages.empty() || std::ranges::count(runner.languages, test.language()) > 0;
    if (!is_its_language || !path.starts_with(prefix) || (is_one_module && is_package_below)) {
      continue;
    }
    test.set_path(path.substr(prefix.size()));
    test.set_package_path(is_package_below ? package.substr(prefix.size()) : "");
    tests.push_back(std::move(test));
  }

  Printout printout;
  const bool is_whole_suite =
      selection.all() &&
      (shard.count() <= 1 || (selection.total_tests() == 0 && shard.index() == 1));
  if (is_whole_suite) {
    printout.text = QuoteForShell(runner.everything) + "\n";
  } else if (!tests.empty()) {
    printout.text = QuoteForShell(runner.arguments(tests)) + "\n";
  }
  if (const size_t others = selection.tests_size() - tests.size(); others > 0) {
    printout.notes.push_back(absl::StrCat("selected test files that ", runner.name,
                                          " does not run from this folder: ", others));
  }
  return printout;
}

}  // namespace codelore::cli
