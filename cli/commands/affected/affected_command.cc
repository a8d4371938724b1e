#include "cli/commands/affected/affected_command.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <iterator>
#include <string>
#include <system_error>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "cli/client.h"
#include "cli/commands/affected/formats.h"
#include "cli/output.h"
#include "cli/progress_meter.h"
#include "lib/encoding/decode.h"
#include "lib/encoding/file_name.h"
#include "lib/rpc/client.h"
#include "lib/status/macros.h"
#include "proto/v1/ci.grpc.pb.h"
#include "services/mcp/ci/wording.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::cli {
namespace {

namespace fs = std::filesystem;
using Kind = Option::Kind;

constexpr size_t kLargestInput = 32 << 20;
constexpr int kMostNotes = 5;
// With --exit-code.
constexpr int kNothingToRun = 3;
constexpr int kRunEverything = 4;
// Every runner refuses it, so a pipeline that drops the exit status still fails.
constexpr std::string_view kFailureArgument = "--codelore-affected-failed";

std::vector<std::string> Formats() {
  std::vector<std::string> names = {"paths", "json"};
  for (const Runner& runner : Runners()) names.emplace_back(runner.name);
  return names;
}

std::string FormatNames() { return absl::StrJoin(Formats(), ", "); }

std::string FormatOf(const Invocation& invocation) {
  if (invocation.Has("format")) return invocation.Value("format");
  return invocation.Flag("json") ? "json" : "paths";
}

// Null for paths and JSON.
const Runner* RunnerOf(const Invocation& invocation) {
  const auto found = std::ranges::find(Runners(), FormatOf(invocation), &Runner::name);
  return found == Runners().end() ? nullptr : &*found;
}

// What `git diff --name-only` prints, with or without -z.
absl::StatusOr<Words> ReadPaths(std::istream& in) {
  std::string text;
  for (char buffer[1 << 16]; in.read(buffer, sizeof buffer), in.gcount() > 0;) {
    text.append(buffer, in.gcount());
    if (text.size() > kLargestInput) {
      return absl::InvalidArgumentError(absl::StrCat("stdin has over ", kLargestInput, " bytes"));
    }
  }
  if (in.bad()) return absl::DataLossError("cannot read stdin");
  // PowerShell writes a byte order mark, and often UTF-16.
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
      text.starts_with("\xef\xbb\xbf")) {
    text = DecodeText(text).value_or(text);
  }
  if (absl::StrContains(text, '\0')) return Words(absl::StrSplit(text, '\0', absl::SkipEmpty()));
  Words paths = absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipWhitespace());
  for (std::string& path : paths) {
    std::string unquoted;
    if (path.size() > 2 && path.starts_with('"') && path.ends_with('"') &&
        absl::CUnescape(path.substr(1, path.size() - 2), &unquoted)) {
      path = unquoted;
    }
  }
  return paths;
}

// Git prints paths from the root, and a person types them from the working folder.
std::string Locate(const std::string& path, const fs::path& folder, bool is_typed) {
  std::error_code ignored;
  const bool is_here = path.starts_with("./") || path.starts_with("../") ||
                       (is_typed && !path.empty() && fs::exists(folder / path, ignored));
  return EscapeFileName(is_here ? (folder / path).native() : path);
}

absl::StatusOr<v1::Shard> ParseShard(const std::string& text) {
  const std::pair<std::string_view, std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', 1));
  uint32_t index = 0;
  uint32_t count = 0;
  if (!absl::SimpleAtoi(parts.first, &index) || !absl::SimpleAtoi(parts.second, &count) ||
      index < 1 || index > count) {
    return absl::InvalidArgumentError(
        absl::StrCat("--shard takes I/N, with I from 1 to N, not ", mcp::Quoted(text)));
  }
  v1::Shard shard;
  shard.set_index(index);
  shard.set_count(count);
  return shard;
}

absl::Status CheckUsage(const Invocation& invocation) {
  const std::string format = FormatOf(invocation);
  if (format != "paths" && format != "json" && RunnerOf(invocation) == nullptr) {
    return absl::InvalidArgumentError(
        absl::StrCat("unknown format ", mcp::Quoted(format), "; there are ", FormatNames()));
  }
  if (invocation.Flag("json") && format != "json") {
    return absl::InvalidArgumentError("give --json or another --format, not both");
  }
  if (!invocation.Has("files") && !invocation.Flag("stdin") && !invocation.Has("base")) {
    return absl::InvalidArgumentError(
        "name the change by files, --stdin or --base REV; --base HEAD is what is not committed");
  }
  if (invocation.Has("base") && invocation.Value("base").empty()) {
    return absl::InvalidArgumentError("--base is empty");
  }
  if (invocation.Has("at") || invocation.Has("known-at")) {
    return absl::InvalidArgumentError("affected takes --rev, but no --at or --known-at");
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::AffectedTestsRequest> MakeRequest(const Invocation& invocation,
                                                     const fs::path& folder) {
  v1::AffectedTestsRequest request;
  ASSIGN_OR_RETURN(const v1::SelectionMode mode, mcp::ParseSelectionMode(invocation.Value("mode")));
  request.set_mode(mode);
  if (invocation.Has("shard")) {
    ASSIGN_OR_RETURN(*request.mutable_shard(), ParseShard(invocation.Value("shard")));
  }
  request.set_base(EscapeFileName(invocation.Value("base")));
  request.set_head(EscapeFileName(invocation.Value(invocation.Has("head") ? "head" : "rev")));
  request.set_omit_chains(FormatOf(invocation) != "json" && !invocation.Flag("explain"));
  if (invocation.Has("files")) {
    for (const std::string& path : invocation.values.at("files")) {
      request.add_files(Locate(path, folder, /*is_typed=*/!invocation.Has("repo")));
    }
  }
  if (invocation.Flag("stdin")) {
    request.set_allow_no_files(true);
    ASSIGN_OR_RETURN(const Words paths, ReadPaths(std::cin));
    for (const std::string& path : paths)
      request.add_files(Locate(path, folder, /*is_typed=*/false));
  }
  return request;
}

absl::StatusOr<v1::AffectedTestsResponse> Ask(Client& client, v1::AffectedTestsRequest& request) {
  v1::AffectedTestsResponse response;
  const ProgressMeter meter(client);
  RETURN_IF_ERROR(client.Run([&](mcp::ToolCall& call) -> absl::Status {
    ASSIGN_OR_RETURN(const v1::ResolveRequest where, call.WorktreeRequest());
    *request.mutable_context() = where.context();
    *request.mutable_worktree() = where.worktree();
    *request.mutable_clone() = call.caller().clone;
    using Stub = v1::CiService::Stub;
    Stub ci(call.backends().graph);
    ASSIGN_OR_RETURN(response, rpc::Call(call.scope(), ci, &Stub::AffectedTests, request,
                                         rpc::kIndexingTimeout));
    return response.has_question() ? call.AskClone(response.question()) : absl::OkStatus();
  }));
  return response;
}

void Explain(const v1::Selection& selection, const v1::Shard& shard) {
  Complain(absl::StrCat(
      mcp::Verdict(selection),
      shard.count() > 1 ? absl::StrCat("; this shard has ", selection.tests_size()) : ""));
  const auto note_rest = [](size_t total, std::string_view what) {
    if (total > kMostNotes)
      Complain(absl::StrCat(total - kMostNotes, " more ", what, "; --json lists them"));
  };
  if (!selection.all()) {
    for (int i = 0; i < std::min(selection.widenings_size(), kMostNotes); ++i) {
      Complain(mcp::Describe(selection.widenings(i)));
    }
    note_rest(selection.widenings_size(), "files widen the selection");
  }
  for (int i = 0; i < std::min(selection.unreached_size(), kMostNotes); ++i) {
    const v1::UnreachedSymbol& symbol = selection.unreached(i);
    Complain(absl::StrCat("no test is seen to use ", symbol.path(), ":", symbol.line(), " ",
                          symbol.symbol()));
  }
  note_rest(selection.unreached_total(), "changed symbols have no test");
}

// Gives the status that --exit-code asks for.
absl::StatusOr<int> Select(const Invocation& invocation) {
  RETURN_IF_ERROR(CheckUsage(invocation));
  ASSIGN_OR_RETURN(const auto client, Client::Create(invocation));
  ASSIGN_OR_RETURN(v1::AffectedTestsRequest request,
                   MakeRequest(invocation, client->working_folder()));
  ASSIGN_OR_RETURN(const v1::AffectedTestsResponse response, Ask(*client, request));
  const v1::Selection& selection = response.selection();
  const bool is_json = FormatOf(invocation) == "json";
  const Runner* runner = RunnerOf(invocation);
  const Printout printout =
      runner != nullptr ? AsArguments(*runner, response, request.shard(), client->working_folder())
      : is_json         ? AsJson(response)
                        : AsPaths(selection, request.shard(), invocation.Flag("explain"));
  if (!is_json) Explain(selection, request.shard());
  for (const std::string& note : printout.notes) Complain(note);
  RETURN_IF_ERROR(Print(printout.text));
  if (selection.all() && request.shard().count() <= 1) return kRunEverything;
  return (is_json ? selection.tests().empty() : printout.text.empty()) ? kNothingToRun
                                                                       : EXIT_SUCCESS;
}

absl::Status RunAffected(const Invocation& invocation) {
  const absl::StatusOr<int> code = Select(invocation);
  if (!code.ok() && RunnerOf(invocation) != nullptr) PrintLine(kFailureArgument).IgnoreError();
  if (code.ok() && invocation.Flag("exit-code")) std::quick_exit(*code);
  return code.status();
}

}  // namespace

Command AffectedCommand() {
  return {
      .name = "affected",
      .summary = "List the tests that a change can break",
      .examples = {"affected src/cart.py", "affected --base HEAD --mode focused --explain",
                   "affected --base origin/main --format pytest | xargs -r pytest"},
      .options = {{"files", Kind::kWords, "FILE...", "Changed files or folders"},
                  {"stdin", Kind::kFlag, "",
                   "Read more from stdin, as git diff --name-only prints them"},
                  {"base", Kind::kValue, "REV", "All changes since the merge base with REV"},
                  {"head", Kind::kValue, "REV", "The changed revision. Default: the working tree"},
                  {"mode", Kind::kValue, "safe|focused",
                   "All that may break (the default), or only what the changed symbols reach"},
                  Offering(Formats(), {"format", Kind::kValue, "FORMAT", FormatNames()}),
                  {"shard", Kind::kValue, "I/N", "Only part I of N"},
                  {"explain", Kind::kFlag, "", "Follow each path with why it is selected"},
                  {"exit-code", Kind::kFlag, "",
                   "Exit with 3 for nothing to run, and 4 for everything"}},
      .run = RunAffected};
}

}  // namespace codelore::cli
