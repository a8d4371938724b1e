// Joins one target to libFuzzer, which mutates inputs towards code that none has reached:
//
//   mutate TARGET FOLDER [OPTIONS OF LIBFUZZER]    FOLDER keeps the inputs from run to run
//   mutate TARGET FILE                             runs one input
#include <fstream>
#include <random>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "absl/strings/escaping.h"
#include "google/protobuf/text_format.h"
#include "lib/encoding/utf8.h"
#include "re2/re2.h"
#include "tests/fuzz/seeds.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

namespace codelore::fuzzing {
namespace {

namespace protobuf = google::protobuf;

// Where arithmetic goes wrong, which mutating digits seldom finds.
constexpr std::string_view kNumbers[] = {
    "0",          "-1",          "65536",      "2147483647",
    "2147483648", "-2147483648", "4294967295", "9223372036854775807",
    "1e308",      "nan",         "1e-320",     "-9223372036854775808"};

const Target* target = nullptr;

// The words of the seeds are the dictionary.
void Prepare(const std::filesystem::path& folder, const std::string& dictionary) {
  static constexpr LazyRE2 kWord = {R"(([\w:-]{3,30}))"};
  std::set<std::string> words(std::begin(kNumbers), std::end(kNumbers));
  words.insert({"é", "\u00a0", "\u2028", "🧐", "\r\n"});
  int count = 0;
  for (const std::string& seed : StartingPointsOf(*target)) {
    std::ofstream(folder / absl::StrCat("seed-", ++count)) << seed;
    std::string_view rest = seed;
    for (std::string word; RE2::FindAndConsume(&rest, *kWord, &word);) words.insert(word);
  }
  std::ofstream out(dictionary);
  for (const std::string& word : words) {
    out << '"';
    for (const unsigned char byte : word) out << absl::StrFormat("\\x%02x", byte);
    out << "\"\n";
  }
}

// Changes one field of one message, so that the input stays well formed.
class MessageMutator {
 public:
  explicit MessageMutator(unsigned seed) : random_(seed) {}

  std::string Mutate(std::string_view input) {
    std::vector<std::string> texts = absl::StrSplit(input, kMessageSeparator);
    static constexpr LazyRE2 kQuoted = {R"(("(?:[^"\\]|\\.)*"))"};
    for (std::string quoted; RE2::FindAndConsume(&input, *kQuoted, &quoted);) {
      strings_.push_back(quoted);
    }
    if (Below(8) == 0) texts.insert(texts.begin() + Below(texts.size()), std::string(Any(texts)));
    if (Below(8) == 0 && texts.size() > 1) texts.erase(texts.begin() + Below(texts.size()));

    const auto* type =
        protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(target->message_type);
    const std::unique_ptr<protobuf::Message> message(
        protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
    std::string& text = texts[Below(texts.size())];
    if (!ParseText(text, *message)) message->Clear();
    MutateField(*message);
    CHECK(protobuf::TextFormat::PrintToString(*message, &text));
    return absl::StrJoin(texts, kMessageSeparator);
  }

 private:
  using Field = protobuf::FieldDescriptor;

  size_t Below(size_t bound) { return random_() % bound; }

  template <typename Items>
  auto Any(const Items& items) -> decltype(items[0]) {
    return items[Below(std::size(items))];
  }

  void MutateField(protobuf::Message& message) {
    const protobuf::Descriptor& type = *message.GetDescriptor();
    const protobuf::Reflection& reflection = *message.GetReflection();
    std::vector<const Field*> present;
    reflection.ListFields(message, &present);
    const Field* field =
        present.empty() || Below(4) == 0 ? type.field(Below(type.field_count())) : Any(present);
    if (Below(16) == 0) {
      reflection.ClearField(&message, field);
    } else if (field->message_type() == nullptr) {
      SetValue(message, field);
    } else if (!field->is_repeated()) {
      MutateField(*reflection.MutableMessage(&message, field));
    } else {
      const int size = reflection.FieldSize(message, field);
      protobuf::Message* item =
          size == 0 ? reflection.AddMessage(&message, field)
                    : reflection.MutableRepeatedMessage(&message, field, Below(size));
      if (Below(4) == 0) reflection.AddMessage(&message, field)->CopyFrom(*item);
      MutateField(*item);
    }
  }

  // Small numbers and the input's other strings are what makes records refer to each other.
  void SetValue(protobuf::Message& message, const Field* field) {
    std::string value = Below(4) == 0 ? std::string(Any(kNumbers)) : absl::StrCat(Below(10));
    if (field->cpp_type() == Field::CPPTYPE_STRING) {
      std::string bytes =
          field->is_repeated() ? "" : message.GetReflection()->GetString(message, field);
      const size_t size = bytes.size();
      bytes.resize(size + 16);
      bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(bytes.data()), size, bytes.size()));
      if (field->type() == Field::TYPE_STRING) bytes = ToValidUtf8(bytes);
      value = Below(2) == 0 ? Any(strings_) : absl::StrCat("\"", absl::CEscape(bytes), "\"");
    }
    // One that does not fit the field changes nothing.
    [[maybe_unused]] const bool fits =
        protobuf::TextFormat::ParseFieldValueFromString(value, field, &message);
  }

  std::minstd_rand random_;
  std::vector<std::string> strings_ = {"\"\""};
};

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverity::kFatal);
  static auto& words = *new std::vector<char*>(*argv, *argv + *argc);
  target = &TargetNamed(words.size() > 2 ? words[1] : "");
  words.erase(words.begin() + 1);
  if (std::filesystem::is_directory(words[1])) {
    const std::string dictionary = EmptyFolder("dictionary") / "words";
    Prepare(words[1], dictionary);
    static auto& option = *new std::string("-dict=" + dictionary);
    words.push_back(option.data());
  }
  *argc = words.size();
  *argv = words.data();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  target->run({reinterpret_cast<const char*>(data), size});
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  if (target->message_type.empty()) return LLVMFuzzerMutate(data, size, max_size);
  const std::string text = MessageMutator(seed).Mutate({reinterpret_cast<char*>(data), size});
  return text.size() > max_size ? size : text.copy(reinterpret_cast<char*>(data), max_size);
}

}  // namespace codelore::fuzzing
