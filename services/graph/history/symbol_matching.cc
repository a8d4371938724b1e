#include "services/graph/history/symbol_matching.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>

#include "absl/container/flat_hash_map.h"
#include "absl/container/linked_hash_map.h"
#include "absl/functional/function_ref.h"
#include "lib/hash/hash.h"
#include "services/graph/history/similarity.h"

namespace codelore::graph {
namespace {

// How alike two texts must be. A kept qualified name is evidence of its own, so it asks for less.
constexpr double kAlike = 0.5;
constexpr double kVeryAlike = 0.7;
// Shorter texts are alike by chance.
constexpr size_t kMinShingles = 12;
// Larger groups are not compared pair by pair.
constexpr size_t kMaxPairs = 40'000;
// Members this short, such as empty constructors, are equal by chance.
constexpr uint32_t kShortMemberLines = 2;

struct Entry {
  const v1::Symbol& symbol() const { return *declaration.symbol; }
  bool is_file() const { return symbol().kind() == v1::NODE_KIND_FILE; }

  Declaration declaration;
  // The file's own entry, and the parent's if its file is among those compared.
  Entry* file = nullptr;
  Entry* parent = nullptr;
  Entry* partner = nullptr;
  bool is_before = false;
};

// Entries with equal keys are candidates for each other. A rule has no key for those it ignores.
using Key = std::optional<uint64_t>;
using Rule = absl::FunctionRef<Key(const Entry&)>;
// The unmatched entries with one key: those before, and those after.
using Group = std::array<std::vector<Entry*>, 2>;

// Equal for partners.
Key IdentityOf(const Entry* entry) {
  if (entry == nullptr || entry->partner == nullptr) return std::nullopt;
  return (entry->is_before ? entry->partner : entry)->symbol().id();
}

Key ParentOf(const Entry& entry) {
  if (entry.is_file()) return std::nullopt;
  return entry.parent == nullptr ? entry.symbol().parent() : IdentityOf(entry.parent);
}

Key With(Key key, std::string_view text) { return key ? Key(Hash64(text, *key)) : key; }
Key With(Key key, uint64_t number) { return key ? Key(MixHashes(*key, number)) : key; }

Key FileKey(const Entry& entry, std::string_view text) {
  return entry.is_file() && !text.empty() ? Key(Hash64(text)) : std::nullopt;
}

Key PlaceOf(const Entry& entry) {
  if (entry.is_file()) return std::nullopt;
  return With(IdentityOf(entry.file), entry.symbol().qualified_name());
}

Key TextOf(const Entry& entry) {
  if (entry.is_file() || entry.symbol().content_hash() == 0) return std::nullopt;
  return MixHashes(entry.symbol().content_hash(), entry.symbol().kind());
}

bool IsShortMember(const Entry& entry) {
  const v1::Symbol& symbol = entry.symbol();
  return symbol.is_member() && symbol.end_line() - symbol.start_line() < kShortMemberLines;
}

Key NameAndTextOf(const Entry& entry) {
  const v1::Symbol& symbol = entry.symbol();
  return With(TextOf(entry), IsShortMember(entry) ? symbol.qualified_name() : symbol.name());
}

Key ParentAndTextOf(const Entry& entry) {
  const Key text = TextOf(entry);
  return text ? With(ParentOf(entry), *text) : text;
}

Key KindAndQualifiedNameOf(const Entry& entry) {
  if (entry.is_file()) return std::nullopt;
  return With(entry.symbol().kind(), entry.symbol().qualified_name());
}

Key KindAndNameOf(const Entry& entry) {
  if (entry.is_file()) return std::nullopt;
  return With(entry.symbol().kind(), entry.symbol().name());
}

Key ParentAndKindOf(const Entry& entry) { return With(ParentOf(entry), entry.symbol().kind()); }

// Many variables have the same value, so theirs is no evidence in another place.
Key DistinctiveTextOf(const Entry& entry) {
  const bool common = IsShortMember(entry) || entry.symbol().kind() == v1::NODE_KIND_VARIABLE;
  return common ? std::nullopt : TextOf(entry);
}

std::string_view LinesOf(std::string_view text, uint32_t first, uint32_t last) {
  const auto skip = [&](size_t offset, uint32_t lines) {
    for (; lines > 0 && offset < text.size(); --lines) {
      offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
    }
    return offset;
  };
  const size_t begin = skip(0, first == 0 ? 0 : first - 1);
  return text.substr(begin, skip(begin, last - first + 1) - begin);
}

Shingles ShinglesOf(const Entry& entry) {
  const std::string_view text = entry.declaration.file->text;
  const v1::Symbol& symbol = entry.symbol();
  Shingles shingles = graph::ShinglesOf(
      entry.is_file() ? text : LinesOf(text, symbol.start_line(), symbol.end_line()),
      symbol.name());
  if (shingles.size() < kMinShingles) shingles.clear();
  return shingles;
}

void Join(Entry* before, Entry* after) {
  before->partner = after;
  after->partner = before;
}

// Joins the pairs in which each is the other's single best candidate.
void JoinAlike(const Group& group, double threshold) {
  struct Best {
    void Offer(size_t other, double similarity) {
      if (similarity >= score) candidate = similarity > score ? std::optional(other) : std::nullopt;
      score = std::max(score, similarity);
    }
    std::optional<size_t> candidate;
    double score = 0;
  };
  const auto& [before, after] = group;
  if (before.size() * after.size() > kMaxPairs) return;
  std::vector<Shingles> new_texts;
  for (const Entry* entry : after) new_texts.push_back(ShinglesOf(*entry));
  std::vector<Best> for_before(before.size());
  std::vector<Best> for_after(after.size());
  for (size_t i = 0; i < before.size(); ++i) {
    const Shingles old_text = ShinglesOf(*before[i]);
    for (size_t j = 0; j < after.size(); ++j) {
      const double similarity = Similarity(old_text, new_texts[j]);
      for_before[i].Offer(j, similarity);
      for_after[j].Offer(i, similarity);
    }
  }
  for (size_t i = 0; i < before.size(); ++i) {
    const auto [j, score] = for_before[i];
    if (j && score >= threshold && for_after[*j].candidate == i) Join(before[i], after[*j]);
  }
}

class Matcher {
 public:
  Matcher(std::span<const SourceFile> before, std::span<const SourceFile> after)
      : sides_{EntriesOf(before, /*is_before=*/true), EntriesOf(after, /*is_before=*/false)} {}

  std::vector<Match> Run() {
    MatchFiles();
    MatchInPlace();
    MatchElsewhere();
    std::vector<Match> matches;
    for (const Entry& entry : sides_[0]) {
      matches.push_back({entry.declaration,
                         entry.partner != nullptr ? entry.partner->declaration : Declaration()});
    }
    for (const Entry& entry : sides_[1]) {
      if (entry.partner == nullptr) matches.push_back({{}, entry.declaration});
    }
    return matches;
  }

 private:
  static std::vector<Entry> EntriesOf(std::span<const SourceFile> files, bool is_before) {
    std::vector<Entry> entries;
    for (const SourceFile& file : files) {
      for (const v1::Symbol& symbol : file.graph.symbols()) {
        entries.push_back({.declaration = {&file, &symbol}, .is_before = is_before});
      }
    }
    absl::flat_hash_map<uint64_t, Entry*> by_id;
    for (Entry& entry : entries) by_id[entry.symbol().id()] = &entry;
    Entry* file = nullptr;
    for (Entry& entry : entries) {
      if (entry.is_file()) file = &entry;
      entry.file = file;
      entry.parent = by_id[entry.symbol().parent()];
    }
    return entries;
  }

  void MatchFiles() {
    const auto path_of = [](const Entry& entry) -> std::string_view {
      return entry.declaration.file->graph.path();
    };
    const auto blob_of = [](const Entry& entry) {
      const v1::FileGraph& file = entry.declaration.file->graph;
      return FileKey(entry, file.size() == 0 ? std::string_view() : file.blob_id());
    };
    const auto ending_from = [&](char mark) {
      return [=](const Entry& entry) {
        return FileKey(entry, path_of(entry).substr(path_of(entry).rfind(mark) + 1));
      };
    };
    JoinUnique([&](const Entry& entry) { return FileKey(entry, path_of(entry)); });
    JoinUnique(blob_of);
    JoinUnique([&](const Entry& entry) { return With(blob_of(entry), entry.symbol().name()); });
    JoinSimilar(ending_from('/'), kAlike);
    JoinSimilar(ending_from('.'), kVeryAlike);
  }

  // Namesakes, such as overloads, are told apart by their text, then their signature, then order.
  void MatchInPlace() {
    JoinInOrder(
        [](const Entry& entry) { return With(PlaceOf(entry), entry.symbol().content_hash()); });
    JoinInOrder(
        [](const Entry& entry) { return With(PlaceOf(entry), entry.symbol().signature()); });
    JoinInOrder(PlaceOf);
    FollowParents();
  }

  void MatchElsewhere() {
    for (const auto rule : {NameAndTextOf, ParentAndTextOf, DistinctiveTextOf}) {
      JoinUnique(rule);
      FollowParents();
    }
    JoinSimilar(KindAndQualifiedNameOf, kAlike);
    FollowParents();
    // Twice, for the members of what the first round finds.
    for (int round = 0; round < 2; ++round) {
      JoinSimilar(ParentAndKindOf, kVeryAlike);
      FollowParents();
      JoinUnique(ParentAndTextOf);
    }
    // Such as a method that was pulled up into a base class and edited.
    JoinSimilar(KindAndNameOf, kVeryAlike);
    FollowParents();
  }

  // Only groups with entries on both sides, in the order of the files.
  std::vector<Group> Groups(Rule rule) {
    absl::linked_hash_map<uint64_t, Group> groups;
    for (size_t side = 0; side < sides_.size(); ++side) {
      for (Entry& entry : sides_[side]) {
        if (entry.partner != nullptr) continue;
        if (const Key key = rule(entry)) groups[*key][side].push_back(&entry);
      }
    }
    std::vector<Group> shared;
    for (auto& [key, group] : groups) {
      if (!group[0].empty() && !group[1].empty()) shared.push_back(std::move(group));
    }
    return shared;
  }

  // Tells whether it joined any.
  bool JoinInOrder(Rule rule) {
    const std::vector<Group> groups = Groups(rule);
    for (const auto& [before, after] : groups) {
      for (size_t i = 0; i < std::min(before.size(), after.size()); ++i) Join(before[i], after[i]);
    }
    return !groups.empty();
  }

  void JoinUnique(Rule rule) {
    for (const auto& [before, after] : Groups(rule)) {
      if (before.size() == 1 && after.size() == 1) Join(before[0], after[0]);
    }
  }

  void JoinSimilar(Rule rule, double threshold) {
    for (const Group& group : Groups(rule)) JoinAlike(group, threshold);
  }

  void FollowParents() {
    const auto member = [](const Entry& entry) {
      return With(ParentOf(entry), entry.symbol().name());
    };
    while (JoinInOrder(member)) continue;
  }

  // Entries point at each other, so these never grow.
  std::array<std::vector<Entry>, 2> sides_;
};

}  // namespace

std::vector<Match> MatchSymbols(std::span<const SourceFile> before,
                                std::span<const SourceFile> after) {
  return Matcher(before, after).Run();
}

}  // namespace codelore::graph
