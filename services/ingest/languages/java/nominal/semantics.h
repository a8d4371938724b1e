// The linking rules that Java, C# and Kotlin share. A language's prelude declares all its types in
// one namespace, which is its FileFacts::exports, and is consulted by simple name.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_SEMANTICS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_SEMANTICS_H_

#include <optional>
#include <string_view>
#include <vector>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest::nominal {

class NominalSemantics : public Semantics {
 public:
  // `root_class` is the prelude's name for the class that all others extend.
  NominalSemantics(std::string_view ecosystem, std::string_view prelude,
                   std::string_view root_class, std::string_view call_member = {});

  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override;
  std::vector<const File*> ImportedFiles(Resolver& resolver, ValuePtr value) const override;
  bool WildcardExposes(Resolver& resolver, ValuePtr source, const Lookup& lookup) const override;
  void FilterProviders(Resolver& resolver, const Lookup& lookup,
                       std::vector<ScopeRef>& providers) const override;
  Meaning Global(Resolver& resolver, const Lookup& lookup) const override;
  Meaning Library(Resolver& resolver, const Lookup& lookup) const override;
  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override;
  Meaning Special(Resolver& resolver, ExprRef expr) const override;
  ValuePtr LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef call) const override;
  std::optional<Fit> FitOf(Resolver& resolver, ValuePtr argument,
                           ValuePtr parameter) const override;

 protected:
  // The package that an import from outside the project is counted under.
  virtual std::string_view PackageOf(Resolver& resolver, const File& from,
                                     std::string_view specifier) const;
  // Scopes of other files whose imports hold in `file` too.
  virtual std::vector<ScopeRef> SharedImports(Resolver& resolver, const File& file) const;

  // The nearest extensions that suit. `name` is their ExtensionName, as a plain name.
  Meaning FindExtension(Resolver& resolver, ValuePtr receiver, ExprRef name,
                        std::optional<ExprRef> call) const;
  Meaning Callee(Resolver& resolver, ExprRef call) const;

 private:
  Meaning MemberOrExtension(Resolver& resolver, ExprRef expr) const;

  const std::string_view root_class_;
};

}  // namespace codelore::ingest::nominal

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_SEMANTICS_H_
