#include "services/mcp/tools/run_tool.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/hash/hash.h"
#include "nlohmann/json.hpp"
#include "services/mcp/render/pager.h"

namespace codelore::mcp {
namespace {

// For a failure that comes before the caller's budget is known.
constexpr size_t kUsageErrorTokens = 200;

ToolResult Failure(const absl::Status& status, size_t max_tokens) {
  return {.code = status.code(), .text = FitMessage(std::string(status.message()), max_tokens)};
}

// The budget holds for a complaint about another argument too.
size_t BudgetOfWrongCall(std::string_view arguments_json) {
  const absl::StatusOr<Json> arguments = ParseJson(arguments_json);
  if (!arguments.ok() || !arguments->contains("max_tokens")) return kUsageErrorTokens;
  const Json& budget = arguments->at("max_tokens");
  return budget.is_number_unsigned() && budget >= kMinTokens ? budget.get<size_t>()
                                                             : kUsageErrorTokens;
}

ToolResult StillIndexing(const ToolCall& call) {
  std::string text =
      absl::StrCat("No answer yet: still indexing (", DescribeProgress(*call.progress()),
                   "). Repeat the call to wait.");
  return {.text = FitMessage(std::move(text), call.max_tokens()), .progress = call.progress()};
}

std::string RevisionOf(const ToolCall& call) {
  std::string revision;
  for (const Snapshot& snapshot : call.snapshots()) {
    const char* joint = snapshot.revision.starts_with("deps:") ? ", and " : ", against ";
    absl::StrAppend(&revision, revision.empty() ? "" : joint, snapshot.revision);
  }
  return revision;
}

std::string DataOf(const Answer& answer, const ToolCall& call) {
  Json object = Json::object();
  if (!call.snapshots().empty()) {
    object["revision"] = call.snapshots().front().revision;
    object["snapshot"] = call.snapshots().front().id;
  }
  answer.WriteData(object);
  return DumpJson(object);
}

}  // namespace

ToolResult RunTool(const Tool& tool, std::string_view arguments_json, const Backends& backends,
                   const Caller& caller, const rpc::CallScope& scope, Form form) {
  absl::StatusOr<Arguments> arguments = Arguments::Parse(arguments_json, AllParameters(tool));
  if (!arguments.ok()) return Failure(arguments.status(), BudgetOfWrongCall(arguments_json));
  const uint64_t question = Hash64(tool.name, arguments->Fingerprint({"cursor", "max_tokens"}));
  std::optional<Cursor> cursor;
  if (arguments->Has("cursor")) {
    absl::StatusOr<Cursor> decoded = DecodeCursor(arguments->String("cursor"), question);
    if (!decoded.ok()) return Failure(decoded.status(), BudgetOfWrongCall(arguments_json));
    cursor = *std::move(decoded);
  }
  const uint64_t position = cursor.has_value() ? cursor->position : 0;

  ToolCall call(backends, caller, scope, *std::move(arguments), std::move(cursor), form);
  const absl::StatusOr<Answer> answer = tool.run(call);
  if (call.question().has_value()) {
    return {.code = absl::StatusCode::kAborted,
            .text = "the request's clone must answer the question",
            .question = call.question()};
  }
  if (call.progress().has_value()) return StillIndexing(call);
  if (!answer.ok()) {
    ToolResult failure = Failure(answer.status(), call.max_tokens());
    failure.repository = call.repository();
    return failure;
  }

  const auto make_cursor = [&](uint64_t next_position) {
    return EncodeCursor({next_position, call.first_max_tokens(), call.pins()}, question);
  };
  Page page = Paginate(*answer, {.max_tokens = static_cast<size_t>(call.max_tokens()),
                                 .position = position,
                                 .revision = RevisionOf(call),
                                 .make_cursor = make_cursor});
  return {.text = std::move(page.text),
          .cursor = std::move(page.cursor),
          .data = form == Form::kTextAndData ? DataOf(*answer, call) : "",
          .repository = call.repository(),
          .snapshot = call.snapshots().empty() ? "" : call.snapshots().front().id};
}

std::string DescribeProgress(const v1::IndexProgress& progress) {
  std::string phase = progress.phase().empty() ? "starting" : progress.phase();
  if (progress.files_total() == 0) return phase;
  return absl::StrCat(phase, " ", progress.files_done(), " of ", progress.files_total(), " files");
}

}  // namespace codelore::mcp
