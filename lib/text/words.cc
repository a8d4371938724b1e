#include "lib/text/words.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "absl/strings/ascii.h"

namespace codelore {
namespace {

enum class Byte : uint8_t { kOther, kWide, kUnderscore, kDigit, kCapital, kSmall };

constexpr std::array<Byte, 256> kBytes = [] {
  std::array<Byte, 256> bytes{};
  for (int c = 0; c < 256; ++c) {
    if (c == '_') bytes[c] = Byte::kUnderscore;
    if (c >= '0' && c <= '9') bytes[c] = Byte::kDigit;
    if (c >= 'A' && c <= 'Z') bytes[c] = Byte::kCapital;
    if ((c >= 'a' && c <= 'z') || c >= 0x80) bytes[c] = Byte::kSmall;
    // These start the characters from U+2000 to U+DFFF: punctuation, symbols, then the scripts
    // that are written without spaces. 0xef starts the full-width signs.
    if ((c >= 0xe2 && c <= 0xed) || c == 0xef) bytes[c] = Byte::kWide;
  }
  return bytes;
}();

Byte ClassAt(std::string_view text, size_t at) {
  return at < text.size() ? kBytes[static_cast<unsigned char>(text[at])] : Byte::kOther;
}

size_t SkipClass(std::string_view text, size_t at, Byte kind) {
  while (ClassAt(text, at) == kind) ++at;
  return at;
}

std::string_view Take(std::string_view& text, size_t start, size_t end) {
  end = std::min(end, text.size());
  const std::string_view taken(text.data() + start, text.data() + end);
  text.remove_prefix(end);
  return taken;
}

bool IsWideSign(std::string_view character) {
  return character.starts_with('\xe2') || character.starts_with('\xef') ||
         character.starts_with("\xe3\x80");
}

// Cuts `ending` if at least `min_stem` letters remain, among them a vowel.
[[gnu::always_inline]] inline bool Cut(std::string_view& word, std::string_view ending,
                                       size_t min_stem) {
  if (word.size() < ending.size() + min_stem || !word.ends_with(ending)) return false;
  const std::string_view stem = word.substr(0, word.size() - ending.size());
  if (std::ranges::none_of(stem, [](char c) {
        return c == 'a' || c == 'e' || c == 'i' || c == 'o' || c == 'u' || c == 'y';
      })) {
    return false;
  }
  word = stem;
  return true;
}

// In code these mean something else than the words that they derive from.
bool KeepsItsEnding(std::string_view word) {
  return word == "setting" || word == "header" || word == "former" || word == "folder" ||
         word == "container" || word == "member" || word == "pointer";
}

}  // namespace

std::string_view TakeIdentifier(std::string_view& text) {
  size_t start = 0;
  while (start < text.size()) {
    const Byte first = ClassAt(text, start);
    if (first == Byte::kOther) {
      ++start;
    } else if (first != Byte::kWide) {
      size_t end = start + 1;
      while (ClassAt(text, end) > Byte::kWide) ++end;
      return Take(text, start, end);
    } else if (IsWideSign(text.substr(start, 3))) {
      start += 3;
    } else {
      return Take(text, start, start + 3);
    }
  }
  text = {};
  return {};
}

std::string_view TakeWord(std::string_view& identifier) {
  const size_t start = SkipClass(identifier, 0, Byte::kUnderscore);
  const Byte first = ClassAt(identifier, start);
  if (first == Byte::kDigit) {
    return Take(identifier, start, SkipClass(identifier, start, Byte::kDigit));
  }
  const size_t capitals_end = SkipClass(identifier, start + 1, Byte::kCapital);
  if (first != Byte::kCapital || capitals_end == start + 1) {
    return Take(identifier, start, SkipClass(identifier, start + 1, Byte::kSmall));
  }
  const size_t small_end = SkipClass(identifier, capitals_end, Byte::kSmall);
  const std::string_view small = identifier.substr(capitals_end, small_end - capitals_end);
  return Take(identifier, start, small.empty() || small == "s" ? small_end : capitals_end - 1);
}

std::vector<std::string> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  for (auto name = TakeIdentifier(text); !name.empty(); name = TakeIdentifier(text)) {
    for (auto word = TakeWord(name); !word.empty(); word = TakeWord(name)) {
      words.push_back(absl::AsciiStrToLower(word));
    }
  }
  return words;
}

std::string FoldName(std::string_view name) {
  std::string folded;
  for (const char c : name) {
    if (c != '_' && c != '-' && !absl::ascii_isspace(c)) folded += absl::ascii_tolower(c);
  }
  return folded;
}

std::string_view Stem(std::string_view word) {
  if (word.size() <= 3) return word;
  if (word.back() == 's' && !word.ends_with("ss") && !word.ends_with("us") &&
      !word.ends_with("is")) {
    word.remove_suffix(1);
  }
  if (KeepsItsEnding(word)) return word;
  Cut(word, "ing", 3) || Cut(word, "ed", 3) || Cut(word, "ment", 5);
  if (word.ends_with("tion") || word.ends_with("sion")) Cut(word, "ion", 4);
  if (word.ends_with("tor") || word.ends_with("sor")) Cut(word, "or", 4);
  if (Cut(word, "er", 3)) Cut(word, "er", 4);
  Cut(word, "e", 3);
  Cut(word, "at", 4) || Cut(word, "y", 3) || Cut(word, "i", 3);
  if (word.size() > 3 && word.back() == word[word.size() - 2] && absl::ascii_isalpha(word.back()) &&
      word.back() != 's') {
    word.remove_suffix(1);
  }
  return word;
}

}  // namespace codelore
