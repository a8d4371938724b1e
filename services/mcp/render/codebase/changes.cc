#include "services/mcp/render/codebase/changes.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "lib/text/lines.h"
#include "lib/text/moments.h"
#include "nlohmann/json.hpp"
#include "proto/v1/history.pb.h"
#include "services/mcp/json/message_json.h"

namespace codelore::mcp {
namespace {

constexpr size_t kMaxExcerptBytes = 200;

using Edges = google::protobuf::RepeatedPtrField<v1::EdgeChange>;

template <typename Enum>
std::string NameOf(Enum value) {
  return PublicName(*google::protobuf::GetEnumDescriptor<Enum>()->FindValueByNumber(value));
}

// "src/app.py:12 Session.get", at `line` or else at the node's first.
std::string Place(const v1::NodeSummary& node, uint32_t line = 0) {
  if (node.path().empty()) return absl::StrCat("package ", node.name());
  if (node.kind() == v1::NODE_KIND_FILE) {
    return line == 0 ? node.path() : absl::StrCat(node.path(), ":", line);
  }
  return absl::StrCat(node.path(), ":", line == 0 ? node.start_line() : line, " ",
                      node.qualified_name());
}

std::string_view Doubt(v1::Certainty certainty) {
  return certainty == v1::CERTAINTY_POSSIBLE ? " (possible)" : "";
}

std::string Describe(const v1::SymbolChange& change) {
  const v1::NodeSummary& before = change.before();
  const v1::NodeSummary& after = change.after();
  std::string text = Place(change.has_after() ? after : before);
  if (change.kind() == v1::CHANGE_KIND_RENAMED || change.kind() == v1::CHANGE_KIND_MOVED) {
    absl::StrAppend(&text, ", was ", Place(before), change.text_changed() ? ", edited too" : "");
  }
  if (change.signature_changed()) {
    absl::StrAppend(&text, "\n  signature was: ", Excerpt(before.signature(), kMaxExcerptBytes),
                    "\n  signature now: ", Excerpt(after.signature(), kMaxExcerptBytes));
  }
  return text;
}

std::string Summary(const v1::DiffResponse& diff) {
  const v1::DiffResponse::Totals& totals = diff.totals();
  if (totals.ByteSizeLong() == 0) return "no differences";
  const bool complete = std::cmp_equal(totals.files(), diff.files_size()) &&
                        std::cmp_equal(totals.symbols(), diff.symbols_size()) &&
                        std::cmp_equal(totals.edges_gained(), diff.edges_gained_size()) &&
                        std::cmp_equal(totals.edges_lost(), diff.edges_lost_size()) &&
                        std::cmp_equal(totals.dangling_calls(), diff.dangling_calls_size());
  return absl::StrCat("differences: files ", totals.files(), ", symbols ", totals.symbols(),
                      ", edges +", totals.edges_gained(), " -", totals.edges_lost(),
                      ", dangling calls ", totals.dangling_calls(),
                      complete ? "" : "; too many to list all");
}

void AddSymbols(const v1::DiffResponse& diff, v1::ChangeKind kind, Answer& answer) {
  answer.StartSection(NameOf(kind) + ":", NameOf(kind) + " symbols");
  for (const bool with_new_signature : {true, false}) {
    for (const v1::SymbolChange& change : diff.symbols()) {
      if (change.kind() == kind && change.signature_changed() == with_new_signature) {
        answer.Add(Describe(change));
      }
    }
  }
}

void AddEdges(const std::string& noun, const Edges& edges, Answer& answer) {
  answer.StartSection(noun + ":", noun);
  for (const v1::EdgeChange& edge : edges) {
    answer.Add(absl::StrCat(Place(edge.from(), edge.line()), " ", NameOf(edge.kind()), " ",
                            Place(edge.to()), Doubt(edge.certainty())));
  }
}

std::string Describe(const v1::LogState& state) {
  std::string text = absl::StrCat(FormatMoment(state.time()), " ", state.revision());
  if (!state.author().empty()) {
    absl::StrAppend(&text, " ", Excerpt(state.author(), kMaxExcerptBytes), ": ",
                    Excerpt(state.subject(), kMaxExcerptBytes));
  }
  return text;
}

}  // namespace

Answer RenderDiff(v1::DiffResponse diff, const std::string& from_revision,
                  const std::string& to_revision) {
  Answer answer;
  answer.Add(Summary(diff));
  answer.StartSection("dangling calls, to what is no longer there:", "dangling calls");
  for (const v1::DanglingCall& call : diff.dangling_calls()) {
    answer.Add(absl::StrCat(Place(call.caller(), call.line()), " called ", Place(call.target()),
                            Doubt(call.certainty())));
  }
  for (const v1::ChangeKind kind :
       {v1::CHANGE_KIND_REMOVED, v1::CHANGE_KIND_CHANGED, v1::CHANGE_KIND_RENAMED,
        v1::CHANGE_KIND_MOVED, v1::CHANGE_KIND_ADDED}) {
    AddSymbols(diff, kind, answer);
  }
  answer.StartSection("files:", "files");
  for (const v1::FileChange& file : diff.files()) {
    answer.Add(absl::StrCat(file.path(), " ", NameOf(file.kind()),
                            file.old_path().empty() ? "" : " from ", file.old_path()));
  }
  AddEdges("edges lost", diff.edges_lost(), answer);
  AddEdges("edges gained", diff.edges_gained(), answer);
  answer.AddData([from_revision, to_revision](Json& data) {
    data["from"] = from_revision;
    data["to"] = to_revision;
  });
  answer.AddMessage(std::move(diff));
  return answer;
}

Answer RenderLog(v1::LogResponse log) {
  Answer answer;
  if (log.namesakes().empty()) {
    answer.StartSection(absl::StrCat("history of ", Place(log.symbol()), ", newest first (",
                                     log.states_searched(), " indexed states):"),
                        "changes");
  } else {
    answer.StartSection("several symbols have that name; ask for one as path:name:", "namesakes");
  }
  for (const v1::NodeSummary& namesake : log.namesakes()) answer.Add(Place(namesake));
  for (const v1::LogEntry& entry : log.entries()) {
    answer.Add(absl::StrCat(Describe(entry.state()), "\n  ", NameOf(entry.change().kind()), " ",
                            Describe(entry.change())));
  }
  if (log.has_present_since()) {
    answer.Add(absl::StrCat(Describe(log.present_since()),
                            "\n  already there in the oldest indexed state; "
                            "`codelore index --history N` reaches further back"));
  }
  answer.AddMessage(std::move(log));
  return answer;
}

Answer RenderMark(const std::string& name) {
  Answer answer;
  answer.Add(absl::StrCat("marked as ", name, "; rev and diff take that name"));
  answer.AddData([name](Json& data) { data["mark"] = name; });
  return answer;
}

}  // namespace codelore::mcp
