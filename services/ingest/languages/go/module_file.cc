#include "services/ingest/languages/go/module_file.h"

#include <span>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/ingest/languages/go/vocabulary.h"

namespace codelore::ingest::go {
namespace {

using Words = std::span<const std::string_view>;

// Splits at spaces and brackets, unquotes, and stops at a comment.
std::vector<std::string_view> SplitLine(std::string_view line) {
  std::vector<std::string_view> words;
  while (true) {
    line = absl::StripLeadingAsciiWhitespace(line);
    if (line.empty() || line.starts_with("//")) return words;
    size_t end = 1;
    if (line[0] == '"' || line[0] == '`') {
      end = std::min(line.find(line[0], 1), line.size());
      words.push_back(line.substr(1, end - 1));
      end = std::min(end + 1, line.size());
    } else {
      while (line[0] != '(' && end < line.size() && !absl::ascii_isspace(line[end]) &&
             line[end] != '(' && line[end] != ')' && !line.substr(end).starts_with("//")) {
        ++end;
      }
      words.push_back(line.substr(0, end));
    }
    line.remove_prefix(end);
  }
}

// False if the directive is malformed. One that does not bear on imports is passed over.
bool AddDirective(FactsBuilder& builder, std::string_view verb, Words words, uint32_t line) {
  if (verb == kModulePath || verb == kUses) {
    if (words.size() != 1) return false;
    builder.AddProperty(verb, words[0]);
  } else if (verb == kRequires) {
    if (words.size() != 2) return false;
    builder.AddProperty(verb, words[0]);
    builder.AddDependency(kEcosystem, words[0], words[1], "", line);
  } else if (verb == "replace") {
    const size_t arrow = absl::c_find(words, "=>") - words.begin();
    if (arrow == 0 || arrow + 1 >= words.size()) return false;
    if (words[arrow + 1].starts_with('.')) {
      builder.AddProperty(absl::StrCat(kReplacementOf, words[0]), words[arrow + 1]);
    }
  }
  return true;
}

}  // namespace

absl::Status ExtractModuleFile(FactsBuilder& builder) {
  std::string_view block;
  uint32_t number = 0;
  for (const std::string_view line : absl::StrSplit(builder.text(), '\n')) {
    ++number;
    const std::vector<std::string_view> words = SplitLine(line);
    if (words.empty()) continue;
    if (words.back() == ")") {
      block = {};
    } else if (words.back() == "(") {
      block = words[0];
    } else if (!AddDirective(builder, block.empty() ? words[0] : block,
                             Words(words).subspan(block.empty() ? 1 : 0), number)) {
      builder.Warn(absl::StrCat("malformed directive on line ", number));
    }
  }
  if (!block.empty()) builder.Warn(absl::StrCat("the ", block, " block is not closed"));
  return absl::OkStatus();
}

}  // namespace codelore::ingest::go
