// What the team knows about the code in an answer. A tool that packs its answer does this:
//
//   const LinkedKnowledge known = LinkedKnowledge::Find(call, snapshot, {.nodes = ids});
//   Answer answer = Render(response, call.item_budget() - known.tokens());
//   known.AddTo(answer);
#ifndef CODELORE_SERVICES_MCP_TOOLS_NOTES_LINKED_KNOWLEDGE_H_
#define CODELORE_SERVICES_MCP_TOOLS_NOTES_LINKED_KNOWLEDGE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "services/mcp/render/answer.h"
#include "services/mcp/tools/tool_call.h"

namespace codelore::v1 {
class FindNotesResponse;
}  // namespace codelore::v1

namespace codelore::mcp {

class LinkedKnowledge {
 public:
  struct Subjects {
    // Most important first.
    std::vector<uint64_t> nodes;
    std::vector<std::string> paths;
    // The field of the structured form that lists `nodes` in order, such as "hits". Each element
    // of it gets a "linkedKnowledge".
    std::string list;
    // If given, notes that have most of its words count too, though they mention no code.
    std::string task;
  };

  // The closest few notes, within a quarter of the budget. If knowledge cannot be read, the answer
  // says so and goes on without it.
  static LinkedKnowledge Find(ToolCall& call, const Snapshot& snapshot, Subjects subjects);

  // Says only why there is none.
  static LinkedKnowledge Missing(const absl::Status& why);

  // What AddTo adds to the text.
  int tokens() const { return tokens_; }

  // Appends a section, and the field "knowledge". Call it after adding the rest of the data.
  void AddTo(Answer& answer) const;

 private:
  Subjects subjects_;
  std::shared_ptr<const v1::FindNotesResponse> found_;
  std::vector<std::string> lines_;
  std::string why_missing_;
  int tokens_ = 0;
};

// For `search`: one list of at most `limit` of the knowledge that fits `query` and of the hits of
// `code`, by reciprocal rank. `nodes` are those hits, which are the items of its section of "hits".
// With an empty `code`, it lists only knowledge.
absl::StatusOr<Answer> FuseWithKnowledge(ToolCall& call, const Snapshot& snapshot,
                                         std::string_view query, int limit, Answer code,
                                         std::vector<uint64_t> nodes);

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_TOOLS_NOTES_LINKED_KNOWLEDGE_H_
