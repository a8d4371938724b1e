#include "services/graph/search/file_terms.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

#include "absl/hash/hash.h"
#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"
#include "lib/hash/hash.h"
#include "lib/text/words.h"
#include "proto/v1/code.pb.h"
#include "re2/re2.h"
#include "services/graph/search/trigram_filter.h"

namespace codelore::graph {
namespace {

// A longer run of letters is data, such as a hash or an encoded image.
constexpr size_t kMaxIdentifierBytes = 96;
constexpr uint8_t kInBody = 0;

// An open hash table whose keys are hashes. A value of 0 means that the key is new.
class NumbersByHash {
 public:
  explicit NumbersByHash(size_t expected) : slots_(std::bit_ceil(2 * expected + 2)) {}

  // Valid until the next call.
  uint32_t& operator[](uint64_t hash) {
    Slot* slot = &Probe(hash);
    if (slot->value != 0) return slot->value;
    if (2 * ++size_ > slots_.size()) {
      for (const Slot& old : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
        if (old.value != 0) Probe(old.hash) = old;
      }
      slot = &Probe(hash);
    }
    slot->hash = hash;
    return slot->value;
  }

 private:
  struct Slot {
    uint64_t hash = 0;
    uint32_t value = 0;
  };

  Slot& Probe(uint64_t hash) {
    for (size_t at = MixHashes(hash, seed_);; ++at) {
      Slot& slot = slots_[at & (slots_.size() - 1)];
      if (slot.value == 0 || slot.hash == hash) return slot;
    }
  }

  // Unknown to whoever wrote the text, who could otherwise make all its words collide.
  const uint64_t seed_ = absl::HashOf(0);
  std::vector<Slot> slots_;
  size_t size_ = 0;
};

// Gathers the terms of one symbol after another. A file repeats its identifiers, so each is split
// and stemmed once.
class Collector {
 public:
  Collector(FileTerms& file, size_t text_size)
      : file_(file),
        identifiers_(ExpectedIdentifiers(text_size)),
        term_numbers_(ExpectedIdentifiers(text_size)) {}

  // Returns how many words `text` has.
  size_t Add(std::string_view text, uint8_t field) {
    size_t total = 0;
    for (auto name = TakeIdentifier(text); !name.empty(); name = TakeIdentifier(text)) {
      if (name.size() > kMaxIdentifierBytes) continue;
      uint32_t& place = identifiers_[Hash64(name)];
      if (place == 0) place = Split(name);
      total += splits_[place];
      for (const uint32_t* term = &splits_[place + 1]; *term != 0; ++term) Use(*term, field);
    }
    return total;
  }

  void EndSymbol(FileTerms::Symbol symbol) {
    symbol.terms_end = symbol_start_ = file_.terms.size();
    file_.symbols.push_back(std::move(symbol));
  }

 private:
  static size_t ExpectedIdentifiers(size_t text_size) {
    return std::min<size_t>(text_size / 32, 1000) + 30;
  }

  struct KnownTerm {
    Term term = 0;
    // Just past its last index in file_.terms; 0 if it has none.
    uint32_t latest_end = 0;
  };

  uint32_t Split(std::string_view name) {
    const uint32_t place = splits_.size();
    splits_.push_back(0);
    std::string_view rest = name;
    for (auto word = TakeWord(rest); !word.empty(); word = TakeWord(rest), ++splits_[place]) {
      if (IsWorthIndexing(word)) splits_.push_back(NumberOf(TermOf(word)));
    }
    if (splits_[place] > 1 && !absl::ascii_isdigit(name[0])) {
      splits_.push_back(NumberOf(TermOf(name)));
    }
    splits_.push_back(0);
    return place;
  }

  uint32_t NumberOf(Term term) {
    uint32_t& number = term_numbers_[term];
    if (number == 0) {
      number = terms_.size();
      terms_.push_back({.term = term});
    }
    return number;
  }

  void Use(uint32_t number, uint8_t field) {
    KnownTerm& known = terms_[number];
    if (known.latest_end <= symbol_start_) {
      file_.terms.push_back(known.term);
      file_.uses.emplace_back();
      known.latest_end = file_.terms.size();
    }
    Uses& uses = file_.uses[known.latest_end - 1];
    uses.fields |= field;
    if (field == kInBody && uses.count < Uses::kMaxCount) ++uses.count;
  }

  FileTerms& file_;
  // Gives places in `splits_`, which has for each identifier its count of words, the numbers of its
  // terms, and a 0.
  NumbersByHash identifiers_;
  std::vector<uint32_t> splits_ = {0};
  // Gives places in `terms_`.
  NumbersByHash term_numbers_;
  std::vector<KnownTerm> terms_ = {KnownTerm()};
  uint32_t symbol_start_ = 0;
};

// For each symbol, the stretches of text that are its own: a line belongs to the innermost symbol
// around it, or else to the file.
std::vector<std::vector<std::string_view>> DivideText(const v1::FileGraph& file,
                                                      std::string_view text) {
  std::vector<std::vector<std::string_view>> stretches(file.symbols_size());
  std::vector<int> open = {0};
  int next = 1;
  for (uint32_t line = 1; !text.empty(); ++line) {
    while (next < file.symbols_size() && file.symbols(next).start_line() <= line) {
      open.push_back(next++);
    }
    while (open.size() > 1 && file.symbols(open.back()).end_line() < line) open.pop_back();
    const size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
    std::vector<std::string_view>& own = stretches[open.back()];
    if (!own.empty() && own.back().end() == text.begin()) {
      own.back() = {own.back().data(), own.back().size() + size};
    } else {
      own.push_back(text.substr(0, size));
    }
    text.remove_prefix(size);
  }
  return stretches;
}

Naming NameOfSymbol(const v1::Symbol& symbol) {
  return {absl::StripSuffix(symbol.qualified_name(), symbol.name()), symbol.name()};
}

// A file that stands for its folder, as "auth/index.ts" does, goes by the folder's name.
std::string_view TopicOf(const Naming& file) {
  constexpr std::array<std::string_view, 4> kFolderFiles = {"index", "mod", "__init__", "init"};
  if (file.container.empty() || std::ranges::count(kFolderFiles, file.name) == 0) return file.name;
  const std::string_view folders = absl::StripSuffix(file.container, "/");
  return folders.substr(folders.rfind('/') + 1);
}

// In code that is not parsed, a name after a keyword such as "func" is taken to be declared there.
void AddDeclaredNames(std::string_view text, Collector& collector) {
  static constexpr LazyRE2 kDeclaration = {
      R"((?m)^[ \t]*(?:(?:[@a-z]+ ){0,4}(?:class|struct|enum|protocol|trait|object|interface|)"
      R"(actor|mixin|module|defmodule|data|newtype|type|func|function|fn|def|defp|defmacro|sub) +)"
      R"((?:\w+[.:])*(\w+)|(?:pub )?const (\w+) = (?:struct|enum|union)|(\w+) ?(?:\(\) ?\{|:: )))"};
  std::array<std::string_view, 3> names;
  while (RE2::FindAndConsume(&text, *kDeclaration, names.data(), &names[1], &names[2])) {
    for (const std::string_view name : names) collector.Add(name, kInSignature);
  }
}

template <typename Number>
Number Saturate(size_t value) {
  return std::min<size_t>(value, std::numeric_limits<Number>::max());
}

}  // namespace

Naming SplitPath(std::string_view path) {
  const size_t start = path.rfind('/') + 1;
  const size_t dot = path.rfind('.');
  const bool has_ending = dot != std::string_view::npos && dot > start;
  return {path.substr(0, start), path.substr(start, has_ending ? dot - start : path.size())};
}

FileTerms AnalyzeFile(const v1::FileGraph& file, std::string_view text) {
  FileTerms result;
  if (file.symbols().empty()) return result;
  result.trigram_filter = BuildTrigramFilter(text);
  const FileRole role =
      RoleOfFile(file.path(), !file.language().empty(), file.symbols(0).is_test());
  const auto stretches = DivideText(file, role == FileRole::kBulk ? "" : text);

  Collector collector(result, text.size());
  result.symbols.reserve(file.symbols_size());
  for (int i = 0; i < file.symbols_size(); ++i) {
    const v1::Symbol& symbol = file.symbols(i);
    const Naming naming = i == 0 ? SplitPath(file.path()) : NameOfSymbol(symbol);
    const size_t name_words = collector.Add(i == 0 ? TopicOf(naming) : naming.name, kInName);
    collector.Add(naming.container, kInContainer);
    collector.Add(symbol.signature(), kInSignature);
    collector.Add(symbol.docstring(), kInDocstring);
    if (i == 0 && file.language().empty() && IsUnparsedCode(file.path())) {
      AddDeclaredNames(text, collector);
    }
    size_t length = 0;
    for (const std::string_view stretch : stretches[i]) length += collector.Add(stretch, kInBody);
    SymbolTraits traits;
    traits.length = Saturate<uint16_t>(length);
    traits.name_words = Saturate<uint8_t>(name_words);
    traits.role = symbol.is_test() ? std::max(role, FileRole::kTest) : role;
    traits.kind = symbol.kind();
    collector.EndSymbol({.folded_name = FoldName(naming.name), .traits = traits});
  }
  result.terms.shrink_to_fit();
  result.uses.shrink_to_fit();
  return result;
}

}  // namespace codelore::graph
