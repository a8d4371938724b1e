#include <algorithm>
#include <span>
#include <tuple>

#include "services/ingest/extract/draft.h"

namespace codelore::ingest {
namespace {

using Drafts = std::span<const BindingDraft>;

// A name with more bindings than this before it counts only the last ones.
constexpr size_t kMaxReachingBindings = 64;

// Whether a binding replaces the earlier ones of its name for code at `position`.
bool Replaces(const BindingDraft& draft, uint32_t position) {
  return draft.position != 0 && !(draft.binding.flags & Binding::kJoins) &&
         position <= draft.region_end;
}

void SortBindings(Draft& draft) {
  FileFacts& facts = draft.facts;
  draft.bindings.emplace_back();
  std::ranges::stable_sort(draft.bindings, {}, [&](const BindingDraft& entry) {
    return std::tuple(entry.binding.scope, facts.name_hashes[entry.binding.name], entry.position);
  });
  facts.bindings.resize(draft.bindings.size());
  Spaces replaced = 0;
  for (size_t i = draft.bindings.size() - 1; i > 0; --i) {
    Binding& binding = facts.bindings[i] = draft.bindings[i].binding;
    Scope& scope = facts.scopes[binding.scope];
    if (scope.bindings.size == 0 || facts.bindings[i + 1].name != binding.name) replaced = 0;
    scope.bindings = {static_cast<uint32_t>(i), scope.bindings.size + 1};
    if (facts.name(binding.name).text == kWildcard) {
      scope.flags |= Scope::kHasWildcard;
    } else if (!(binding.spaces & ~replaced) && !binding.type) {
      binding.flags |= Binding::kSuperseded;
    } else if (!(binding.flags & Binding::kNarrows) &&
               Replaces(draft.bindings[i], draft.scope_regions[binding.scope])) {
      replaced |= binding.spaces;
    }
  }
}

// The bindings of `group` that may hold at `position`: those before it, back to one that surely
// happened. Given `x = A(); if c: x = B(); use(x)`, both reach the use; inside the `if`, only B.
Drafts Reaching(Drafts group, uint32_t position, Spaces spaces) {
  size_t end =
      std::ranges::upper_bound(group, position, {}, &BindingDraft::position) - group.begin();
  size_t begin = end;
  for (size_t i = end; i-- > 0;) {
    if (end - i > kMaxReachingBindings) break;
    const BindingDraft& entry = group[i];
    const bool expired = (entry.binding.flags & Binding::kNarrows) && position > entry.region_end;
    if (expired || !(entry.binding.spaces & spaces)) continue;
    if (begin == end) end = i + 1;
    begin = i;
    if (Replaces(entry, position)) break;
  }
  return group.subspan(begin, end - begin);
}

void ResolveName(const Draft& draft, Expr& name, uint32_t position) {
  const FileFacts& facts = draft.facts;
  bool left_function = false;
  bool left_declaration = false;
  for (ScopeId at = name.target; at != 0; at = facts.scopes[at].parent) {
    const Scope& scope = facts.scopes[at];
    const bool hidden = (scope.flags & Scope::kMembersOnly) ||
                        ((scope.flags & Scope::kHiddenFromNested) && left_declaration);
    const auto bindings =
        hidden ? std::span<const Binding>() : facts.BindingsOf(at, facts.name_hashes[name.name]);
    if (!bindings.empty()) {
      const Drafts group =
          Drafts(draft.bindings).subspan(bindings.data() - facts.bindings.data(), bindings.size());
      Drafts reaching = Reaching(group, position, name.spaces);
      const bool runs_later = left_function && (scope.flags & Scope::kLateBinding);
      if (runs_later || (reaching.empty() && (scope.flags & Scope::kHoistsNames))) {
        const Drafts at_end = Reaching(group, draft.scope_regions[at], name.spaces);
        // A function inside another may run at any time; one at the top runs after the file has.
        const bool both = !reaching.empty() && !at_end.empty() && (scope.flags & Scope::kNested);
        reaching = both ? Drafts(std::min(reaching.data(), at_end.data()), &at_end.back() + 1)
                        : (at_end.empty() ? reaching : at_end);
      }
      if (!reaching.empty()) {
        name.items = {static_cast<uint32_t>(reaching.data() - draft.bindings.data()),
                      static_cast<uint32_t>(reaching.size())};
        return;
      }
    }
    left_declaration |= scope.owner != 0;
    left_function |= facts.decls[scope.owner].kind == DeclKind::kFunction;
  }
}

void PublishScope(FileFacts& facts, ScopeId id) {
  const Scope& scope = facts.scopes[id];
  const Decl& owner = facts.decls[scope.owner];
  const bool is_extension = owner.kind == DeclKind::kExtension;
  if (!is_extension && !(scope.flags & Scope::kShared)) return;
  const uint64_t type = facts.name_hashes[owner.name];
  const auto publish = [&](uint64_t key) { facts.publications.push_back({key, id, 1}); };
  if (is_extension) publish(ExtensionKey(type, kAnyMember));
  if (owner.bases.size > 0) {
    publish(is_extension ? ExtensionKey(type, kAnyBase) : SharedBasesKey(scope.space));
  }
  for (uint32_t i = 0; i < scope.bindings.size; ++i) {
    const Name name = facts.name(facts.bindings[scope.bindings.begin + i].name);
    if (name.text == kWildcard) continue;
    publish(is_extension ? ExtensionKey(type, name.hash) : SharedNameKey(scope.space, name.hash));
  }
}

template <typename T, typename Key>
void SortAndDeduplicate(std::vector<T>& items, Key key) {
  std::ranges::sort(items, {}, key);
  items.erase(std::ranges::unique(items, {}, key).begin(), items.end());
}

}  // namespace

void FinishScopes(Draft& draft) {
  FileFacts& facts = draft.facts;
  SortBindings(draft);
  for (const auto& [name, position] : draft.names) ResolveName(draft, facts.exprs[name], position);
  for (ScopeId id = kFileScope; id < facts.scopes.size(); ++id) PublishScope(facts, id);
  SortAndDeduplicate(facts.publications,
                     [](const Publication& entry) { return std::pair(entry.key, entry.scope); });
  SortAndDeduplicate(facts.namespaces, std::identity());
}

}  // namespace codelore::ingest
