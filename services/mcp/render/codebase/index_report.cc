#include "services/mcp/render/codebase/index_report.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "nlohmann/json.hpp"
#include "proto/v1/graph.pb.h"
#include "proto/v1/history.pb.h"
#include "proto/v1/ingest.pb.h"
#include "services/mcp/json/message_json.h"

namespace codelore::mcp {
namespace {

using FileNotes = google::protobuf::RepeatedPtrField<v1::StatsResponse::FileNote>;

std::string_view NameOf(const v1::StatsResponse::Language& language) {
  return language.name().empty() ? std::string_view("text only") : language.name();
}

std::string FilesLine(const v1::StatsResponse& stats) {
  if (stats.files() == 0) return "files: 0";
  const auto format = [](std::string* out, const v1::StatsResponse::Language& language) {
    absl::StrAppend(out, NameOf(language), " ", language.files());
  };
  return absl::StrCat("files: ", stats.files(), " (",
                      absl::StrJoin(stats.languages(), ", ", format), ")");
}

// "nodes: 12 (File 2, Function 10)"
template <typename Counts>
std::string CountsLine(std::string_view noun, const Counts& counts,
                       const google::protobuf::EnumDescriptor& kinds) {
  uint64_t total = 0;
  std::string parts;
  for (const auto& entry : counts) {
    total += entry.count();
    absl::StrAppend(&parts, parts.empty() ? " (" : ", ",
                    PublicName(*kinds.FindValueByNumber(entry.kind())), " ", entry.count());
  }
  return absl::StrCat(noun, ": ", total, parts, parts.empty() ? "" : ")");
}

void AddCounts(const v1::StatsResponse& stats, Answer& answer) {
  answer.Add(FilesLine(stats));
  answer.Add(CountsLine("nodes", stats.nodes(), *v1::NodeKind_descriptor()));
  answer.Add(CountsLine("edges", stats.edges(), *v1::EdgeKind_descriptor()));
  const v1::StatsResponse::CallSites& calls = stats.call_sites();
  answer.Add(absl::StrCat("call sites: ", calls.resolved(), " resolved, ", calls.possible(),
                          " possible, ", calls.external(), " external, ", calls.unresolved(),
                          " unresolved"));
}

void AddFileNotes(std::string_view noun, const FileNotes& notes, uint32_t total, Answer& answer) {
  const bool all = std::cmp_equal(notes.size(), total);
  answer.StartSection(
      absl::StrCat(noun, " (", all ? "" : absl::StrCat("first ", notes.size(), " of "), total,
                   "):"),
      std::string(noun));
  for (const auto& note : notes) answer.Add(absl::StrCat(note.path(), ": ", note.note()));
}

Json FileNotesToJson(const FileNotes& notes) {
  Json files = Json::array();
  for (const auto& note : notes) {
    Json& file = files.emplace_back();
    file["path"] = note.path();
    file["reason"] = note.note();
  }
  return files;
}

void AddWorktree(const v1::ResolveResponse& resolved, Answer& answer) {
  for (const std::string& warning : resolved.warnings()) answer.Add("warning: " + warning);
  answer.AddData([resolved](Json& data) {
    Json fields = MessageToJson(resolved);
    data["repository"] = resolved.repository_name();
    for (const char* name : {"root", "commit", "watching", "warnings"}) data[name] = fields[name];
  });
}

}  // namespace

Answer RenderIndexWork(const v1::ResolveResponse& resolved) {
  const v1::IndexWork& work = resolved.work();
  Answer answer;
  answer.Add(absl::StrCat(resolved.repository_name(), " is up to date",
                          work.files_changed() + work.files_parsed() + work.files_linked() == 0
                              ? ": nothing changed"
                              : absl::StrCat(": ", work.files_changed(), " files changed, ",
                                             work.files_parsed(), " parsed, ", work.files_linked(),
                                             " linked, in ", work.milliseconds(), " ms")));
  AddWorktree(resolved, answer);
  answer.AddMessage(work);
  return answer;
}

Answer RenderStatus(const v1::ResolveResponse& resolved, v1::StatsResponse stats,
                    std::string search_note) {
  Answer answer;
  answer.Add(absl::StrCat(resolved.repository_name(), resolved.root().empty() ? "" : " at ",
                          resolved.root(), ": indexed",
                          resolved.watching() ? ", watched for changes" : ""));
  AddWorktree(resolved, answer);
  AddCounts(stats, answer);
  answer.Add(std::move(search_note));
  if (stats.skipped_total() == 0) answer.Add("skipped files: none");
  AddFileNotes("skipped files", stats.skipped(), stats.skipped_total(), answer);
  AddFileNotes("file warnings", stats.warnings(), stats.warnings_total(), answer);
  answer.AddData([stats = std::move(stats)](Json& data) {
    Json fields = MessageToJson(stats);
    fields["skipped"] = FileNotesToJson(stats.skipped());
    fields["fileWarnings"] = FileNotesToJson(stats.warnings());
    fields["fileWarningsTotal"] = stats.warnings_total();
    for (const char* name : {"warnings", "warningsTotal"}) fields.erase(name);
    data.update(fields);
  });
  return answer;
}

Answer RenderStats(v1::StatsResponse stats) {
  Answer answer;
  AddCounts(stats, answer);
  answer.Add(absl::StrCat("skipped files: ", stats.skipped_total(),
                          "; file warnings: ", stats.warnings_total()));
  answer.StartSection("languages:", "languages");
  for (const auto& language : stats.languages()) {
    answer.Add(absl::StrCat(NameOf(language), ": ", language.files(), " files, ", language.lines(),
                            " lines, ", language.symbols(), " symbols"));
  }
  answer.StartSection("", "lines");
  std::string store = absl::StrCat("store: ", stats.snapshots(), " snapshots of this project");
  // Only an administrator is told.
  if (stats.disk_bytes() > 0)
    absl::StrAppendFormat(&store, "; all projects take %.1f MB", stats.disk_bytes() / 1e6);
  answer.Add(std::move(store));
  answer.AddData([stats = std::move(stats)](Json& data) {
    data.update(MessageToJson(stats));
    for (const char* name : {"skipped", "warnings"}) data.erase(name);
  });
  return answer;
}

Answer RenderSource(v1::ReadSourceResponse source, uint32_t end_line) {
  Answer answer;
  if (source.lines().empty()) {
    answer.Add(absl::StrCat(source.path(), " is empty"));
  } else {
    const uint32_t last = source.lines().rbegin()->number();
    answer.StartSection(absl::StrCat(source.path(), ":", source.lines(0).number(), "-", last,
                                     " of ", source.total_lines(), " lines"),
                        "lines");
    for (const auto& line : source.lines())
      answer.Add(absl::StrCat(line.number(), " ", line.text()));
    if (last < std::min(source.total_lines(), end_line == 0 ? UINT32_MAX : end_line)) {
      answer.Add(absl::StrCat("(one call reads no further: go on with startLine ", last + 1, ")"));
    }
  }
  answer.AddMessage(std::move(source));
  return answer;
}

}  // namespace codelore::mcp
