#include <algorithm>
#include <span>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/extract/draft.h"

namespace codelore::ingest {
namespace {

// In bytes. Longer texts are cut, and end in "…".
constexpr size_t kMaxQualifiedName = 1000;
constexpr size_t kMaxSignature = 400;
constexpr size_t kMaxDocstring = 2000;
constexpr size_t kMaxFragment = 200;

// Appends texts to FileFacts::prose.
class ProseWriter {
 public:
  explicit ProseWriter(std::string& prose) : prose_(prose) {}

  Range Block(std::string_view text, size_t limit) {
    const size_t begin = prose_.size();
    prose_.append(text.substr(0, limit + 1));
    Cut(begin, limit);
    return Since(begin);
  }

  // On one line, with single spaces, and none just inside brackets.
  Range Line(std::string_view text, size_t limit) {
    const size_t begin = prose_.size();
    bool after_space = false;
    for (const char c : absl::StripAsciiWhitespace(text)) {
      if (absl::ascii_isspace(c)) {
        after_space = true;
        continue;
      }
      if (after_space && (c == ')' || c == ']')) {
        if (prose_.back() == ',') prose_.pop_back();
      } else if (after_space && prose_.back() != '(' && prose_.back() != '[') {
        prose_ += ' ';
      }
      after_space = false;
      prose_ += c;
      if (prose_.size() - begin > limit) break;
    }
    Cut(begin, limit);
    return Since(begin);
  }

  Range Lines(std::span<const std::string_view> texts) {
    const size_t begin = prose_.size();
    for (const std::string_view text : texts) {
      Line(text, kMaxFragment);
      prose_ += '\n';
    }
    return Since(begin);
  }

 private:
  void Cut(size_t begin, size_t limit) {
    if (prose_.size() - begin <= limit) return;
    size_t end = begin + limit;
    while (end > begin && (prose_[end] & 0xC0) == 0x80) --end;
    prose_.resize(end);
    prose_ += "…";
  }

  Range Since(size_t begin) const {
    if (begin == prose_.size()) return {};
    return {static_cast<uint32_t>(begin), static_cast<uint32_t>(prose_.size() - begin)};
  }

  std::string& prose_;
};

class LineTable {
 public:
  explicit LineTable(std::string_view text) {
    for (size_t at = text.find('\n'); at != text.npos; at = text.find('\n', at + 1)) {
      starts_.push_back(at + 1);
    }
  }

  uint32_t Line(uint32_t position) const {
    return std::ranges::upper_bound(starts_, position) - starts_.begin();
  }
  uint32_t Column(uint32_t position, uint32_t line) const {
    return position - starts_[line - 1] + 1;
  }

 private:
  std::vector<uint32_t> starts_ = {0};
};

// Tells which symbols lie around a position. Positions must not decrease from call to call.
class SymbolSweep {
 public:
  struct Around {
    uint32_t end = kEndOfFile;
    SymbolIndex symbol = 0;
    SymbolIndex function = 0;
  };

  explicit SymbolSweep(const Draft& draft) : draft_(draft) {}

  Around At(uint32_t position) {
    for (; next_ < draft_.symbols.size() && draft_.symbols[next_].start <= position; ++next_) {
      const SymbolDraft& symbol = draft_.symbols[next_];
      CloseBefore(symbol.start);
      const SymbolIndex outer = open_.back().function;
      const DeclKind kind = draft_.facts.decls[symbol.decl].kind;
      // What `self.x = f(y)` uses belongs to the method, not to the field.
      if (kind == DeclKind::kVariable && outer != 0) continue;
      open_.push_back({symbol.end, next_, kind == DeclKind::kFunction ? next_ : outer});
    }
    CloseBefore(position);
    return open_.back();
  }

 private:
  void CloseBefore(uint32_t position) {
    while (open_.size() > 1 && open_.back().end <= position) open_.pop_back();
  }

  const Draft& draft_;
  SymbolIndex next_ = 1;
  std::vector<Around> open_ = {Around{}};
};

uint64_t ContentHash(std::string_view text, const SymbolDraft& symbol, std::string& scratch) {
  scratch.resize(symbol.end - symbol.start + 1);
  char* out = scratch.data();
  const auto copy = [&](uint32_t begin, uint32_t end) {
    for (const char c : text.substr(begin, end - begin)) {
      *out = c;
      out += static_cast<uint8_t>(c) > ' ';
    }
  };
  const uint32_t name = std::clamp(symbol.name.begin, symbol.start, symbol.end);
  copy(symbol.start, name);
  copy(std::clamp(symbol.name.begin + symbol.name.size, name, symbol.end), symbol.end);
  return Hash64({scratch.data(), out});
}

// Sets the symbol's parent and kMember, and returns its qualified name.
std::string Qualify(const FileFacts& facts, Symbol& symbol) {
  const Decl& decl = facts.decls[symbol.decl];
  std::string qualified(facts.name(decl.name).text);
  bool is_nearest = true;
  for (ScopeId at = decl.parent; at != 0; at = facts.scopes[at].parent) {
    if (facts.scopes[at].owner == 0) continue;
    const Decl& owner = facts.decls[facts.scopes[at].owner];
    if (std::exchange(is_nearest, false) && owner.kind != DeclKind::kFunction &&
        owner.kind != DeclKind::kModule) {
      symbol.flags |= Symbol::kMember;
    }
    if (symbol.parent == 0) symbol.parent = owner.symbol;
    if (owner.name != 0 && qualified.size() < kMaxQualifiedName) {
      qualified = absl::StrCat(facts.name(owner.name).text, ".", qualified);
    }
  }
  return qualified;
}

void WriteSymbols(Draft& draft, const LineTable& lines) {
  FileFacts& facts = draft.facts;
  ProseWriter prose(facts.prose);
  facts.symbols.push_back({.docstring = prose.Block(draft.symbols[0].docstring, kMaxDocstring)});
  absl::flat_hash_map<uint64_t, uint32_t> namesakes;
  std::string scratch;
  for (SymbolIndex i = 1; i < draft.symbols.size(); ++i) {
    const SymbolDraft& source = draft.symbols[i];
    const Decl& decl = facts.decls[source.decl];
    const std::string_view whole = draft.text.substr(source.start, source.end - source.start);
    const size_t size = std::max<size_t>(absl::StripTrailingAsciiWhitespace(whole).size(), 1);
    Symbol symbol = {.content_hash = ContentHash(draft.text, source, scratch),
                     .kind = source.kind,
                     .flags = source.flags,
                     .decl = source.decl,
                     .start_line = lines.Line(source.start),
                     .end_line = lines.Line(source.start + size - 1),
                     .complexity = decl.kind == DeclKind::kFunction,
                     .name = decl.name};
    const std::string qualified = Qualify(facts, symbol);
    // Overloads keep their ids when another is added before them.
    const uint64_t named =
        Hash64(qualified, decl.overload_key ? facts.name_hashes[decl.overload_key] : 0);
    symbol.key = MixHashes(named, namesakes[named]++);
    symbol.qualified_name = prose.Block(qualified, kMaxQualifiedName);
    symbol.signature = prose.Line(source.signature, kMaxSignature);
    symbol.docstring = prose.Block(source.docstring, kMaxDocstring);
    symbol.parameters = prose.Lines(source.parameters);
    symbol.return_type = prose.Line(source.return_type, kMaxFragment);
    symbol.decorators = prose.Lines(source.decorators);
    facts.symbols.push_back(symbol);
  }
}

// Whether the expression is a name that can only be a parameter or local variable, and so no node.
bool IsLocal(const FileFacts& facts, const Expr& name) {
  if (name.kind != ExprKind::kName || name.items.size == 0) return false;
  const auto bindings = std::span(facts.bindings).subspan(name.items.begin, name.items.size);
  return std::ranges::all_of(bindings, [&](const Binding& binding) {
    const Expr& value = facts.exprs[binding.value];
    const bool may_name_a_node =
        value.kind == ExprKind::kDecl ||
        (value.kind == ExprKind::kMember && facts.exprs[value.target].kind == ExprKind::kModule);
    const uint32_t flags = facts.scopes[binding.scope].flags;
    return binding.variable == 0 && !may_name_a_node && (flags & Scope::kNested) &&
           !(flags & (Scope::kImplicitMembers | Scope::kShared));
  });
}

void WriteUses(Draft& draft, const LineTable& lines) {
  FileFacts& facts = draft.facts;
  std::erase_if(draft.uses, [&](const UseDraft& use) {
    if (use.kind != UseKind::kMention && use.kind != UseKind::kValue) return false;
    return IsLocal(facts, facts.exprs[use.expr]);
  });
  std::ranges::stable_sort(draft.uses, {}, &UseDraft::position);
  SymbolSweep sweep(draft);
  for (const UseDraft& use : draft.uses) {
    const SymbolSweep::Around around = sweep.At(use.position);
    const uint32_t line = lines.Line(use.position);
    facts.uses.push_back({use.kind, use.expr, around.symbol, around.function, line,
                          lines.Column(use.position, line)});
  }
}

void CountBranches(Draft& draft) {
  std::ranges::sort(draft.branches);
  SymbolSweep sweep(draft);
  for (const uint32_t position : draft.branches) {
    if (const SymbolIndex function = sweep.At(position).function) {
      ++draft.facts.symbols[function].complexity;
    }
  }
}

}  // namespace

void FinishSymbols(Draft& draft) {
  const auto first = draft.symbols.begin() + 1;
  draft.symbols.erase(std::remove_if(first, draft.symbols.end(),
                                     [&](const SymbolDraft& symbol) {
                                       return draft.facts.decls[symbol.decl].name == 0;
                                     }),
                      draft.symbols.end());
  const auto outer_first = [](const SymbolDraft& symbol) {
    return std::pair(symbol.start, ~symbol.end);
  };
  const std::ranges::subrange declared(draft.symbols.begin() + 1, draft.symbols.end());
  if (!std::ranges::is_sorted(declared, {}, outer_first)) {
    std::ranges::stable_sort(declared, {}, outer_first);
  }
  for (SymbolIndex i = 1; i < draft.symbols.size(); ++i) {
    draft.facts.decls[draft.symbols[i].decl].symbol = i;
  }
  const LineTable lines(draft.text);
  WriteSymbols(draft, lines);
  WriteUses(draft, lines);
  CountBranches(draft);
}

}  // namespace codelore::ingest
