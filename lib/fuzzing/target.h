// How a parser offers itself to the fuzzers of tests/fuzz:
//
//   const fuzzing::Registration kDates({.name = "dates", .run = ReadDates});
//
// A target takes any bytes, and ends the process with CHECK if a property fails. It reaches only
// its own scratch folder and the servers that it starts.
#ifndef CODELORE_LIB_FUZZING_TARGET_H_
#define CODELORE_LIB_FUZZING_TARGET_H_

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/log/check.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_split.h"
#include "google/protobuf/message.h"

namespace codelore::fuzzing {

struct Target {
  // Its seeds are in tests/fuzz/seeds/NAME.txt.
  std::string_view name;
  void (*run)(std::string_view input) = nullptr;
  // If the input is for MessagesIn: the full name of their type, whose fields are then mutated.
  std::string_view message_type;
  // A shell pattern for files of the project that are further seeds.
  const char* examples = nullptr;
};

// For use at namespace scope only.
class Registration {
 public:
  explicit Registration(const Target& target);
};

const std::map<std::string_view, Target>& Targets();

// Removes the first line, and returns it without its ending.
std::string_view TakeLine(std::string_view& input);

// Texts by path, where each follows a line `-- path --`. No path leads out of a folder, or into
// .git.
using Files = std::map<std::string, std::string>;
Files FilesIn(std::string_view input);
void WriteFiles(const Files& files, const std::filesystem::path& folder);

// Messages in Protocol Buffers' text format, with this between them. Damaged ones are left out.
inline constexpr std::string_view kMessageSeparator = "---\n";
bool ParseText(std::string_view text, google::protobuf::Message& message);

template <typename Message>
std::vector<Message> MessagesIn(std::string_view input) {
  std::vector<Message> messages;
  for (const std::string_view text : absl::StrSplit(input, kMessageSeparator)) {
    if (!ParseText(text, messages.emplace_back())) messages.pop_back();
  }
  return messages;
}

// An empty folder of this process. A second call with the same name empties it again.
std::filesystem::path EmptyFolder(std::string_view name);

// Checks that `text` is valid UTF-8, as all must be that goes into an answer or a record.
void CheckText(std::string_view text);

// Whether it is OK. Checks that a failure gives a reason that can be shown.
bool Accepted(const absl::Status& status);

template <typename T>
bool Accepted(const absl::StatusOr<T>& result) {
  return Accepted(result.status());
}

}  // namespace codelore::fuzzing

#endif  // CODELORE_LIB_FUZZING_TARGET_H_
