// C#: what linking needs to know of it, and its registration.
#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/csharp/directives.h"
#include "services/ingest/languages/csharp/extractor.h"
#include "services/ingest/languages/java/nominal/semantics.h"
#include "services/ingest/link/arguments.h"

extern "C" const TSLanguage* tree_sitter_c_sharp();

namespace codelore::ingest::csharp {
namespace {

constexpr std::string_view kLibraryPath = "csharp/library";
constexpr std::string_view kLibrary =
#include "services/ingest/languages/csharp/library.prelude.inc"
    ;

bool ConvertsImplicitly(Resolver& resolver, ValuePtr value) {
  return value->Is(ValueKind::kInstance) &&
         resolver.FindMember(value,
                             {Name(kImplicitConversion), kFunctionSpace, {value->decl.file}});
}

ValuePtr OutArgument(Resolver& resolver, ExprRef expr) {
  const ExprRef call = expr.target();
  const ValuePtr callee = resolver.Evaluate(call.target());
  if (callee->Is(ValueKind::kExternal)) return resolver.values().opaque();
  const std::span<const ExprId> arguments = call.items();
  const size_t position = absl::c_find(arguments, expr.items()[0]) - arguments.begin();
  if (!callee->Is(ValueKind::kFunction) || position == arguments.size()) {
    return resolver.values().unknown();
  }
  return resolver.Type(ParameterFor(callee, call, position).target());
}

class CSharpSemantics : public nominal::NominalSemantics {
 public:
  CSharpSemantics() : NominalSemantics("nuget", kLibraryPath, "Object") {}

  // A test project is named like Shop.Tests or Shop.UnitTests.
  bool IsTestFile(std::string_view path) const override {
    for (const std::string_view part : absl::StrSplit(FolderOf(path), absl::ByAnyChar("/."))) {
      if (absl::EqualsIgnoreCase(part, "test") || part == "tests" || part.ends_with("Tests")) {
        return true;
      }
    }
    return path.ends_with("Tests.cs") || path.ends_with("Test.cs");
  }

  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override {
    // A delegate's Invoke is the delegate; a nullable value is not told from the value.
    const bool is_itself = object->Is(ValueKind::kFunction)
                               ? lookup.name.text == "Invoke"
                               : object->Is(ValueKind::kInstance) && lookup.name.text == "Value" &&
                                     (object->decl->flags & kValueType);
    if (is_itself) return resolver.values().MeaningOf(object);
    return NominalSemantics::MissingMember(resolver, object, lookup);
  }

  Meaning Special(Resolver& resolver, ExprRef expr) const override {
    ValueArena& values = resolver.values();
    switch (expr->number) {
      case kUsing: {
        const ValuePtr value = resolver.Evaluate(expr.target());
        const bool is_own = value->Is(ValueKind::kNamespace) || value->decl.node() != 0;
        return values.MeaningOf(is_own ? value : resolver.Import(*expr.file, expr.name()));
      }
      case kOutArgument:
        return values.MeaningOf(OutArgument(resolver, expr));
      default:
        return NominalSemantics::Special(resolver, expr);
    }
  }

  std::optional<Fit> FitOf(Resolver& resolver, ValuePtr argument,
                           ValuePtr parameter) const override {
    const std::optional<Fit> fit = NominalSemantics::FitOf(resolver, argument, parameter);
    if (fit != Fit::kNo) return fit;
    const bool may_convert = ConvertsImplicitly(resolver, argument) ||
                             ConvertsImplicitly(resolver, parameter) ||
                             (argument->IsLibrary("Int32") && parameter->IsLibrary("Byte"));
    return may_convert ? Fit::kCannotTell : Fit::kNo;
  }

 protected:
  std::string_view PackageOf(Resolver&, const File&, std::string_view specifier) const override {
    return specifier;
  }

  // Global usings hold in their project, which is taken to be the folder that they are written in.
  std::vector<ScopeRef> SharedImports(Resolver& resolver, const File& file) const override {
    std::vector<ScopeRef> scopes = resolver.project().Providers(Hash64(kGlobalUsings));
    std::erase_if(scopes, [&](ScopeRef scope) {
      const std::string_view path = scope.file->path();
      std::string_view folder = path.substr(0, path.rfind('/') + 1);
      absl::ConsumeSuffix(&folder, "Properties/");
      return file.is_prelude() || !file.path().starts_with(folder);
    });
    return scopes;
  }
};

absl::Status ExtractCSharp(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node unit,
                   builder.Parse(tree_sitter_c_sharp(), WithoutConditionals(builder.text())));
  Extractor(builder).VisitCompilationUnit(unit);
  return absl::OkStatus();
}

const LanguageRegistration kCSharp({.name = "csharp",
                                    .extensions = {".cs"},
                                    .extract = ExtractCSharp,
                                    .semantics = SharedSemantics<CSharpSemantics>,
                                    .prelude = {{kLibraryPath, kLibrary}}});

}  // namespace
}  // namespace codelore::ingest::csharp
