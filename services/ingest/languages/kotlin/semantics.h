// What linking needs to know of Kotlin: implicit receivers, smart casts, and Java's getters.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_SEMANTICS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_SEMANTICS_H_

#include <string_view>
#include <vector>

#include "services/ingest/languages/java/nominal/semantics.h"

namespace codelore::ingest::kotlin {

inline constexpr std::string_view kLibraryPath = "kotlin/library";

class KotlinSemantics : public nominal::NominalSemantics {
 public:
  KotlinSemantics() : NominalSemantics("maven", kLibraryPath, "Any", "invoke") {}

  bool IsTestFile(std::string_view path) const override;
  void FilterProviders(Resolver& resolver, const Lookup& lookup,
                       std::vector<ScopeRef>& providers) const override;
  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override;
  Meaning Special(Resolver& resolver, ExprRef expr) const override;
  ValuePtr LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef call) const override;

 private:
  Meaning MemberCallee(Resolver& resolver, ExprRef call) const;
  Meaning UnqualifiedCallee(Resolver& resolver, ExprRef call) const;
  Meaning CalleeInScope(Resolver& resolver, ScopeRef scope, ExprRef call) const;
};

}  // namespace codelore::ingest::kotlin

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_KOTLIN_SEMANTICS_H_
