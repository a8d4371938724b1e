#include "services/ingest/link/semantics.h"

#include "absl/algorithm/container.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {

bool Semantics::IsTestFile(std::string_view) const { return false; }

uint64_t Semantics::RootNamespace(std::string_view, const FileFacts&) const {
  return Hash64(rules_.ecosystem);
}

std::vector<uint64_t> Semantics::KeysOfPath(std::string_view) const { return {}; }

ValuePtr Semantics::ResolveModule(Resolver& resolver, const File&,
                                  std::string_view specifier) const {
  return resolver.values().External(specifier);
}

std::vector<const File*> Semantics::ImportedFiles(Resolver&, ValuePtr value) const {
  if (value->Is(ValueKind::kOverloads)) value = value->items[0];
  if (value->decl.file == nullptr) return {};
  return {value->decl.file};
}

bool Semantics::WildcardExposes(Resolver&, ValuePtr, const Lookup&) const { return true; }

void Semantics::FilterProviders(Resolver&, const Lookup&, std::vector<ScopeRef>&) const {}

Meaning Semantics::Global(Resolver& resolver, const Lookup& lookup) const {
  if (const Meaning found = Library(resolver, lookup)) return found;
  return resolver.values().MeaningOf(resolver.values().External(lookup.name.text));
}

Meaning Semantics::Library(Resolver& resolver, const Lookup& lookup) const {
  const File* builtins = resolver.project().PreludeAt(rules_.builtins);
  if (builtins == nullptr) return {};
  return resolver.FindInScope({builtins, kFileScope}, lookup);
}

Meaning Semantics::MissingMember(Resolver&, ValuePtr, const Lookup&) const { return {}; }

void Semantics::Merge(Resolver& resolver, const Lookup&, Candidates& candidates) const {
  Values functions;
  for (const Candidate& candidate : candidates) {
    const ValueSpan own = Functions(candidate.value);
    if (candidate.holder || own.empty()) return;
    for (const ValuePtr function : own) {
      if (!absl::c_linear_search(functions, function)) functions.push_back(function);
    }
  }
  const bool overloaded =
      rules_.overloads == Rules::Overloads::kBestFit ||
      absl::c_any_of(functions, [](ValuePtr f) { return f->decl->flags & Decl::kDeclarationOnly; });
  if (!overloaded) return;
  candidates.resize(1);
  candidates[0].value = resolver.Overloads(functions);
}

Meaning Semantics::Special(Resolver&, ExprRef) const { return {}; }

ValuePtr Semantics::LibraryCall(Resolver&, ValuePtr, ExprRef) const { return nullptr; }

std::optional<Fit> Semantics::FitOf(Resolver&, ValuePtr, ValuePtr) const { return std::nullopt; }

Values Semantics::ImplicitInterfaces(Resolver&, ValuePtr) const { return {}; }

}  // namespace codelore::ingest
