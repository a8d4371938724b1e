#include "services/mcp/render/answer.h"

#include "nlohmann/json.hpp"
#include "services/mcp/json/message_json.h"
#include "services/mcp/render/printable.h"

namespace codelore::mcp {

void Answer::StartSection(std::string heading, std::string noun) {
  sections_.push_back({.heading = Printable(std::move(heading)), .noun = std::move(noun)});
}

void Answer::Add(std::string item) {
  if (sections_.empty()) StartSection("", "lines");
  sections_.back().items.push_back(Printable(std::move(item)));
}

void Answer::AddUnfetched(size_t count) {
  if (sections_.empty()) StartSection("", "lines");
  sections_.back().unfetched += count;
}

void Answer::AddData(std::function<void(Json&)> write) { data_.push_back(std::move(write)); }

void Answer::AddData(std::shared_ptr<const google::protobuf::Message> message) {
  AddData([message = std::move(message)](Json& object) { object.update(MessageToJson(*message)); });
}

void Answer::WriteData(Json& object) const {
  for (const auto& write : data_) write(object);
}

}  // namespace codelore::mcp
