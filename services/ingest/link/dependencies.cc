#include "services/ingest/link/dependencies.h"

#include <algorithm>
#include <cstring>

#include "services/ingest/extract/language.h"
#include "services/ingest/link/semantics.h"

namespace codelore::ingest {
namespace {

template <typename... Parts>
uint64_t MixAll(Parts... parts) {
  uint64_t hash = 0;
  ((hash = MixHashes(hash, static_cast<uint64_t>(parts))), ...);
  return hash;
}

uint64_t KeyOf(const File& file, const Publication& publication) {
  return publication.is_rooted ? RootedKey(file.root_namespace(), publication.key)
                               : publication.key;
}

// Hashes of a file's scopes and expressions that do not depend on where in the arrays they are.
class StableHashes {
 public:
  explicit StableHashes(const FileFacts& facts) : facts_(facts) {
    scopes_.push_back(0);
    for (ScopeId id = kFileScope; id < facts.scopes.size(); ++id) {
      const Scope& scope = facts.scopes[id];
      scopes_.push_back(MixAll(scopes_[scope.parent], scope.key, scope.flags));
    }
    exprs_.reserve(facts.exprs.size());
    for (const Expr& expr : facts.exprs) {
      exprs_.push_back(MixAll(expr.kind, expr.spaces, expr.number, facts.name_hashes[expr.name],
                              OfOperands(expr)));
    }
  }

  uint64_t OfScope(ScopeId id) const { return scopes_[id]; }

  uint64_t OfBinding(const Binding& binding) const {
    return MixAll(facts_.decls[binding.variable].key, exprs_[binding.type], exprs_[binding.value],
                  binding.flags, binding.spaces);
  }

  uint64_t OfDecl(const Decl& decl) const {
    const Symbol& symbol = facts_.symbols[decl.symbol];
    return MixAll(decl.flags, scopes_[decl.parent], scopes_[decl.scope], symbol.key, symbol.kind,
                  symbol.flags, exprs_[decl.type], exprs_[decl.value], exprs_[decl.context],
                  facts_.name_hashes[decl.overload_key], OfList(decl.parameters),
                  OfList(decl.type_parameters), OfList(decl.bases));
  }

 private:
  uint64_t OfList(Range range) const {
    uint64_t hash = range.size;
    for (const ExprId item : facts_.list(range)) hash = MixHashes(hash, exprs_[item]);
    return hash;
  }

  uint64_t OfOperands(const Expr& expr) const {
    if (expr.kind >= ExprKind::kMember) return MixAll(exprs_[expr.target], OfList(expr.items));
    if (expr.kind != ExprKind::kName) return facts_.decls[expr.target].key;
    if (expr.items.size == 0) return scopes_[expr.target];
    const Binding& first = facts_.bindings[expr.items.begin];
    const auto group = facts_.BindingsOf(first.scope, facts_.name_hashes[expr.name]);
    return MixAll(scopes_[expr.target], scopes_[first.scope], &first - group.data(),
                  expr.items.size);
  }

  const FileFacts& facts_;
  std::vector<uint64_t> scopes_;
  std::vector<uint64_t> exprs_;
};

template <typename T>
void AppendArray(const std::vector<T>& items, std::string& bytes) {
  const uint32_t count = items.size();
  bytes.append(reinterpret_cast<const char*>(&count), sizeof count);
  bytes.append(reinterpret_cast<const char*>(items.data()), count * sizeof(T));
}

bool Consume(std::string_view& bytes, void* out, size_t size) {
  if (bytes.size() < size) return false;
  if (size > 0) std::memcpy(out, bytes.data(), size);
  bytes.remove_prefix(size);
  return true;
}

template <typename T>
bool ConsumeArray(std::string_view& bytes, std::vector<T>& items) {
  uint32_t count = 0;
  if (!Consume(bytes, &count, sizeof count) || count > bytes.size()) return false;
  items.resize(count);
  return Consume(bytes, items.data(), count * sizeof(T));
}

}  // namespace

absl::flat_hash_map<uint64_t, uint64_t> Fingerprints(const File& file) {
  const FileFacts& facts = file.facts();
  const StableHashes hashes(facts);
  absl::flat_hash_map<uint64_t, uint64_t> fingerprints;
  fingerprints.reserve(facts.bindings.size() + facts.scopes.size() + facts.decls.size());
  const auto add = [&](uint64_t key, uint64_t hash) {
    uint64_t& fingerprint = fingerprints[key];
    fingerprint = MixHashes(fingerprint, hash);
  };

  const Language* language = file.source().language;
  const uint64_t identity =
      MixAll(Hash64(language != nullptr ? language->name : ""), file.root_namespace(),
             hashes.OfScope(kFileScope), hashes.OfScope(facts.exports));
  add(file.id(), identity);
  for (const uint64_t key : file.semantics().KeysOfPath(file.path())) add(key, identity);
  for (const Publication& publication : facts.publications) {
    add(KeyOf(file, publication), MixAll(identity, hashes.OfScope(publication.scope)));
  }
  for (const Binding& binding : std::span(facts.bindings).subspan(1)) {
    const ScopeRef scope = {&file, binding.scope};
    add(BindingsKey(scope, facts.name_hashes[binding.name]), hashes.OfBinding(binding));
    add(BoundNamesKey(scope), facts.name_hashes[binding.name]);
  }
  for (DeclId id = 1; id < facts.decls.size(); ++id) {
    add(DeclarationKey({&file, id}), MixAll(identity, hashes.OfDecl(facts.decls[id])));
  }
  for (const Property& property : facts.properties) {
    add(PropertiesKey(file),
        MixAll(facts.name_hashes[property.key], facts.name_hashes[property.value]));
  }
  return fingerprints;
}

LinkState LinkState::OffersOf(const File& file) {
  LinkState state = {.published = file.semantics().KeysOfPath(file.path())};
  for (const Publication& publication : file.facts().publications) {
    state.published.push_back(KeyOf(file, publication));
  }
  std::ranges::sort(state.published);
  state.published.erase(std::ranges::unique(state.published).begin(), state.published.end());
  for (const uint64_t space : file.facts().namespaces) {
    state.namespace_marks.push_back(NamespaceMark(file.root_namespace(), space));
  }
  return state;
}

std::string LinkState::Encode() const {
  if (published.empty() && namespace_marks.empty() && lookups.empty()) return {};
  std::string bytes(reinterpret_cast<const char*>(&outcome), sizeof outcome);
  AppendArray(published, bytes);
  AppendArray(namespace_marks, bytes);
  AppendArray(lookups, bytes);
  return bytes;
}

absl::StatusOr<LinkState> LinkState::Decode(std::string_view bytes) {
  LinkState state;
  if (bytes.empty()) return state;
  if (Consume(bytes, &state.outcome, sizeof state.outcome) &&
      ConsumeArray(bytes, state.published) && ConsumeArray(bytes, state.namespace_marks) &&
      ConsumeArray(bytes, state.lookups) && bytes.empty()) {
    return state;
  }
  return absl::DataLossError("a file's stored link state is damaged");
}

}  // namespace codelore::ingest
