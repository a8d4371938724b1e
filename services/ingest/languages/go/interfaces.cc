#include "services/ingest/languages/go/interfaces.h"

#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "services/ingest/languages/go/vocabulary.h"

namespace codelore::ingest::go {
namespace {

constexpr int kMaxComparedDepth = 4;

// False only if the two are surely different types.
bool MayBeSame(ValuePtr left, ValuePtr right, int depth = 0) {
  const auto is_open = [](ValuePtr type) {
    return type->Is(ValueKind::kUnknown) || type->Is(ValueKind::kParameter);
  };
  if (left == right || depth == kMaxComparedDepth || is_open(left) || is_open(right)) return true;
  if (left->kind != right->kind) return false;
  if (left->Is(ValueKind::kFunction)) {
    return left->decl->parameters.size == right->decl->parameters.size;
  }
  const bool are_literals =
      left->decl && left->decl->kind == DeclKind::kObject && right->decl->kind == DeclKind::kObject;
  return are_literals ||
         (left->decl == right->decl && left->text == right->text &&
          absl::c_equal(left->items, right->items, [&](ValuePtr one, ValuePtr other) {
            return MayBeSame(one, other, depth + 1);
          }));
}

bool HaveSameSignature(Resolver& resolver, ValuePtr left, ValuePtr right) {
  if (left->decl->parameters.size != right->decl->parameters.size) return false;
  for (size_t i = 0; i < left->decl->parameters.size; ++i) {
    if (!MayBeSame(resolver.ParameterType(left, i), resolver.ParameterType(right, i))) return false;
  }
  const auto result = [&](ValuePtr function) {
    return resolver.Type({function->decl.file, function->decl->type, function->env});
  };
  return MayBeSame(result(left), result(right));
}

// Null for a field.
ValuePtr MethodIn(const Meaning& member) {
  if (!member) return nullptr;
  const Candidate& found = member.candidates[0];
  if (found.holder && found.holder->kind != DeclKind::kFunction) return nullptr;
  const ValuePtr method = Alternatives(found.value)[0];
  return method->Is(ValueKind::kFunction) ? method : nullptr;
}

bool Satisfies(Resolver& resolver, ValuePtr instance, ValuePtr interface) {
  const bool embeds_library = absl::c_any_of(
      resolver.Lineage(instance), [](ValuePtr base) { return base->Is(ValueKind::kExternal); });
  bool has_any = false;
  for (const ValuePtr part : resolver.Lineage(interface)) {
    if (part->Is(ValueKind::kUnknown)) return false;
    for (const Name name : resolver.OwnMemberNames(part)) {
      const Lookup lookup = {name, kAnySpace, {&resolver.project().linked()}};
      const ValuePtr wanted = MethodIn(resolver.FindOwnMember(part, lookup));
      const Meaning member = resolver.FindMember(instance, lookup);
      // An embedded library type may well have `Error`, which the prelude declares.
      if (!member && embeds_library && part->decl.file->is_prelude()) continue;
      const ValuePtr method = MethodIn(member);
      if (wanted == nullptr || method == nullptr) return false;
      const bool is_visible = IsExported(name.text) || method->decl.file->root_namespace() ==
                                                           wanted->decl.file->root_namespace();
      if (!is_visible || !HaveSameSignature(resolver, method, wanted)) return false;
      has_any = true;
    }
  }
  return has_any;
}

}  // namespace

Values SatisfiedInterfaces(Resolver& resolver, ValuePtr instance) {
  Values satisfied;
  if (instance->decl->kind != DeclKind::kClass) return satisfied;
  std::vector<std::string> keys;
  for (const ValuePtr part : resolver.Lineage(instance)) {
    for (const Name name : resolver.OwnMemberNames(part)) {
      keys.push_back(InterfacesWithKey(name.text));
    }
  }
  absl::flat_hash_set<DeclRef> seen;
  for (size_t next = 0; next < keys.size(); ++next) {
    for (const ScopeRef scope : resolver.project().Providers(Hash64(keys[next]))) {
      const DeclRef decl = resolver.project().Owner(scope);
      if (scope.file->is_prelude() || !seen.insert(decl).second) continue;
      resolver.Refuel();
      const ValuePtr interface = resolver.Self(decl);
      if (!Satisfies(resolver, instance, interface)) continue;
      satisfied.push_back(interface);
      keys.push_back(InterfacesEmbeddingKey(decl.name().text));
    }
  }
  return satisfied;
}

}  // namespace codelore::ingest::go
