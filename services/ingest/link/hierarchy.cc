#include "services/ingest/link/hierarchy.h"

#include <algorithm>

#include "absl/algorithm/container.h"

namespace codelore::ingest {
namespace {

// The methods of that name that one type declares. A getter, or a field that holds a function,
// counts as one. One is left out if it or its prototype has a Decl::Flag of `excluded`.
Values OwnMethods(Resolver& resolver, ValuePtr type, Name name, uint32_t excluded = 0) {
  Values methods;
  Values left_out;
  const Meaning member =
      resolver.FindOwnMember(type, {name, kAnySpace, {&resolver.project().linked()}});
  for (const Candidate& candidate : member.candidates) {
    if (candidate.holder &&
        (candidate.holder->kind == DeclKind::kFunction || !Functions(candidate.value).empty())) {
      methods.push_back(
          resolver.values().Make({.kind = ValueKind::kFunction, .decl = candidate.holder}));
      continue;
    }
    for (const ValuePtr function : Functions(candidate.value)) {
      const ValuePtr definition = resolver.Definition(function, candidate.value);
      if (!absl::c_linear_search(methods, definition)) methods.push_back(definition);
      if (function->decl->flags & excluded) left_out.push_back(definition);
    }
  }
  const auto is_left_out = [&](ValuePtr method) { return absl::c_linear_search(left_out, method); };
  methods.erase(std::remove_if(methods.begin(), methods.end(), is_left_out), methods.end());
  return methods;
}

// Adds the overrides by the methods of types[own]. Those of its own ancestors it lists itself, but
// a mixin or superclass may also stand in for a type that only types[0] joins it with.
void AddOverrides(Resolver& resolver, ValueSpan types, size_t own, Hierarchy& out) {
  Values later;
  for (const ValuePtr type : types.subspan(own + 1)) {
    if (own == 0 || resolver.AsBase(types[own], type->decl) == nullptr) later.push_back(type);
  }
  if (later.empty()) return;
  const Rules& rules = types[own]->decl.file->semantics().rules();
  for (const Name name : resolver.OwnMemberNames(types[own])) {
    if (name.text == rules.constructor) continue;
    resolver.Refuel();
    Values bases;
    for (const ValuePtr type : later) {
      const Values methods = OwnMethods(resolver, type, name, Decl::kNotVirtual);
      bases.insert(bases.end(), methods.begin(), methods.end());
    }
    const auto hides = [&](ValuePtr nearer) { return !OwnMethods(resolver, nearer, name).empty(); };
    if (bases.empty() || absl::c_any_of(types.first(own), hides)) continue;
    for (const ValuePtr method : OwnMethods(resolver, types[own], name)) {
      for (const ValuePtr base : bases) {
        const bool matches = rules.overloads != Rules::Overloads::kBestFit ||
                             resolver.HaveSameParameters(method, base);
        if (matches && !(base->decl->flags & Decl::kNotVirtual) && method->decl != base->decl &&
            method->decl.node() && base->decl.node()) {
          out.overrides.emplace_back(method->decl.node(), base->decl.node());
        }
      }
    }
  }
}

void AddOnce(uint64_t node, std::vector<uint64_t>& nodes) {
  if (node != 0 && !absl::c_linear_search(nodes, node)) nodes.push_back(node);
}

}  // namespace

Hierarchy FindHierarchy(Resolver& resolver, DeclRef type) {
  const Semantics& semantics = type.file->semantics();
  const ValuePtr self = resolver.Self(type);
  Hierarchy hierarchy;
  for (const ValuePtr base : resolver.Bases(self)) {
    if (!base->Is(ValueKind::kInstance) || base->decl == self->decl) continue;
    const bool implements = base->decl->kind != DeclKind::kClass &&
                            type->kind != DeclKind::kInterface && !semantics.rules().embeds_bases;
    AddOnce(base->decl.node(), implements ? hierarchy.implements : hierarchy.extends);
  }
  Values types;
  for (const ValuePtr ancestor : resolver.Lineage(self)) {
    if (ancestor->Is(ValueKind::kInstance) && !ancestor->decl.file->is_prelude()) {
      types.push_back(ancestor);
    }
  }
  const size_t declared = types.size();
  for (const ValuePtr interface : semantics.ImplicitInterfaces(resolver, self)) {
    AddOnce(interface->decl.node(), hierarchy.implements);
    types.push_back(interface);
  }
  for (size_t own = 0; own < declared; ++own) AddOverrides(resolver, types, own, hierarchy);
  // Each part of an open class has members of its own, but the first part stands for all.
  if (self->decl != type && !types.empty()) {
    types[0] = resolver.values().Make({.kind = ValueKind::kInstance, .decl = type});
    AddOverrides(resolver, types, 0, hierarchy);
  }
  std::ranges::sort(hierarchy.overrides);
  hierarchy.overrides.erase(std::ranges::unique(hierarchy.overrides).begin(),
                            hierarchy.overrides.end());
  return hierarchy;
}

}  // namespace codelore::ingest
