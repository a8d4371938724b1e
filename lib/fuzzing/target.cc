#include "lib/fuzzing/target.h"

#include <unistd.h>

#include <fstream>

#include "absl/base/no_destructor.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "google/protobuf/io/tokenizer.h"
#include "google/protobuf/text_format.h"
#include "lib/encoding/utf8.h"
#include "re2/re2.h"

namespace codelore::fuzzing {
namespace {

std::map<std::string_view, Target>& Registry() {
  static absl::NoDestructor<std::map<std::string_view, Target>> targets;
  return *targets;
}

bool IsSafePath(std::string_view path) {
  static constexpr LazyRE2 kPath = {R"((?:\.?[\w@][\w@.+-]{0,60}/){0,8}\.?[\w@][\w@.+-]{0,60})"};
  return RE2::FullMatch(path, *kPath) && !absl::StrContains(absl::StrCat("/", path, "/"), "/.git/");
}

class IgnoredErrors : public google::protobuf::io::ErrorCollector {
  void RecordError(int /*line*/, int /*column*/, std::string_view /*message*/) override {}
};

}  // namespace

Registration::Registration(const Target& target) {
  CHECK(Registry().emplace(target.name, target).second) << target.name;
}

const std::map<std::string_view, Target>& Targets() { return Registry(); }

std::string_view TakeLine(std::string_view& input) {
  const std::string_view line = input.substr(0, input.find('\n'));
  input.remove_prefix(std::min(line.size() + 1, input.size()));
  return line;
}

Files FilesIn(std::string_view input) {
  Files files;
  std::string* text = nullptr;
  while (!input.empty()) {
    const std::string_view line = TakeLine(input);
    std::string_view path = line;
    if (absl::ConsumePrefix(&path, "-- ") && absl::ConsumeSuffix(&path, " --") &&
        IsSafePath(path)) {
      text = &files[std::string(path)];
    } else if (text != nullptr) {
      // The last file may end without a line ending.
      absl::StrAppend(text, line, input.empty() ? "" : "\n");
    }
  }
  return files;
}

void WriteFiles(const Files& files, const std::filesystem::path& folder) {
  for (const auto& [path, text] : files) {
    std::error_code ignored;  // One path may lie under another.
    std::filesystem::create_directories((folder / path).parent_path(), ignored);
    std::ofstream(folder / path) << text;
  }
}

bool ParseText(std::string_view text, google::protobuf::Message& message) {
  IgnoredErrors errors;
  google::protobuf::TextFormat::Parser parser;
  parser.RecordErrorsTo(&errors);
  // Only the binary form refuses a string that is not UTF-8.
  return parser.ParseFromString(text, &message) &&
         message.ParseFromString(message.SerializeAsString());
}

std::filesystem::path EmptyFolder(std::string_view name) {
  const char* of_test = std::getenv("TEST_TMPDIR");
  std::filesystem::path folder =
      of_test != nullptr ? of_test : std::filesystem::temp_directory_path();
  folder /= absl::StrCat("codelore-fuzz-", getpid(), "/", name);
  std::filesystem::remove_all(folder);
  std::filesystem::create_directories(folder);
  return folder;
}

void CheckText(std::string_view text) {
  CHECK(IsValidUtf8(text)) << "not UTF-8: " << absl::CHexEscape(text.substr(0, 1000));
}

bool Accepted(const absl::Status& status) {
  if (status.ok()) return true;
  CHECK(!status.message().empty() && !absl::IsInternal(status) && !absl::IsUnknown(status))
      << status;
  return false;
}

}  // namespace codelore::fuzzing
