// What a tool has to say, before it is fitted into a token budget.
//
// An answer is a list of items, most useful first, so caveats belong at its start. The pager shows
// as many as fit, and adds the revision, what it cut and a cursor. To go on, the tool runs again on
// the same snapshot, so equal arguments must give equal items.
#ifndef CODELORE_SERVICES_MCP_RENDER_ANSWER_H_
#define CODELORE_SERVICES_MCP_RENDER_ANSWER_H_

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "services/mcp/json/json.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace codelore::mcp {

class Answer {
 public:
  struct Section {
    std::string heading;
    std::string noun;
    std::vector<std::string> items;
    size_t unfetched = 0;
  };

  // The heading, unless empty, stands above the section's items on each page that shows any. A
  // section without items leaves no trace. The plural `noun` names them if cut: "12 callers".
  void StartSection(std::string heading, std::string noun);

  // One or more lines, with no newline at the end. They stay together unless they need more than a
  // page. Control characters and bytes that are not UTF-8 are made harmless.
  void Add(std::string item);

  // Ends the section with `count` items that the tool did not fetch, as it may for a first page.
  // The page stops there at the latest, and counts them as cut.
  void AddUnfetched(size_t count);

  // The fields of the structured form, which `--json` prints and no budget cuts. `write` runs only
  // if that form is asked for, after the tool has returned.
  void AddData(std::function<void(Json& object)> write);
  // The same with the fields of a message, as message_json.h writes them.
  void AddData(std::shared_ptr<const google::protobuf::Message> message);
  template <typename Message>
  void AddMessage(Message message) {
    AddData(std::make_shared<const Message>(std::move(message)));
  }

  const std::vector<Section>& sections() const { return sections_; }
  void WriteData(Json& object) const;

 private:
  std::vector<Section> sections_;
  std::vector<std::function<void(Json&)>> data_;
};

}  // namespace codelore::mcp

#endif  // CODELORE_SERVICES_MCP_RENDER_ANSWER_H_
