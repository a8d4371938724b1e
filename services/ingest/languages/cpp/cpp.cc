// C and C++: what linking needs to know of them, and their registration. They share one Semantics,
// since they include and call each other.
#include "absl/algorithm/container.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/cpp/conversions.h"
#include "services/ingest/languages/cpp/extractor.h"
#include "services/ingest/languages/cpp/includes.h"
#include "services/ingest/languages/cpp/operations.h"
#include "services/ingest/languages/cpp/visibility.h"

extern "C" const TSLanguage* tree_sitter_c();
extern "C" const TSLanguage* tree_sitter_cpp();

namespace codelore::ingest::cpp {
namespace {

constexpr std::string_view kPreludePath = "cpp/std";
constexpr std::string_view kPrelude =
#include "services/ingest/languages/cpp/std.prelude.inc"
    ;

constexpr std::string_view kTestFolders[] = {"test", "tests", "unittest", "unittests"};
constexpr std::string_view kTestEndings[] = {"_test", "-test", "_tests", "_unittest",
                                             ".test", "Test",  "Tests"};

class CppSemantics : public Semantics {
 public:
  CppSemantics()
      : Semantics({.ecosystem = "cpp",
                   .builtins = kPreludePath,
                   .constructor = kConstructor,
                   .call_member = "operator()",
                   .overloads = Rules::Overloads::kBestFit,
                   .calls_name_constructor = true,
                   .has_extensions = true}) {}

  bool IsTestFile(std::string_view path) const override {
    const std::string_view name = FileNameOf(path);
    const std::string_view stem = name.substr(0, name.rfind('.'));
    return stem.starts_with("test_") || stem.starts_with("test-") ||
           absl::c_any_of(kTestEndings,
                          [&](std::string_view end) { return stem.ends_with(end); }) ||
           absl::c_any_of(kTestFolders,
                          [&](std::string_view folder) { return IsInFolderNamed(path, folder); });
  }

  std::vector<uint64_t> KeysOfPath(std::string_view path) const override {
    return {IncludeKeyOf(path)};
  }

  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override {
    if (const ValuePtr list = ResolveIncludeList(resolver, from, specifier)) return list;
    if (specifier == kUsedNamespaces) return FindUsedNamespaces(resolver, from);
    return ResolveInclude(resolver, from, specifier);
  }

  void FilterProviders(Resolver& resolver, const Lookup& lookup,
                       std::vector<ScopeRef>& providers) const override {
    KeepReachable(resolver, lookup, providers);
  }

  Meaning Global(Resolver& resolver, const Lookup& lookup) const override {
    if (lookup.spaces == kMacroSpace) return {};
    if (const Meaning found = FindThroughIncludedDirectives(resolver, lookup)) return found;
    for (ScopeRef at = {lookup.site.file, lookup.site->target}; at.id != 0; at.id = at->parent) {
      if (!(at->flags & Scope::kShared)) continue;
      if (const Meaning found = FindUnreached(resolver, at->space, lookup)) return found;
    }
    return resolver.values().MeaningOf(resolver.values().External(lookup.name.text));
  }

  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override {
    if (!object->Is(ValueKind::kNamespace)) return {};
    return FindUnreached(resolver, object->space, lookup);
  }

  void Merge(Resolver& resolver, const Lookup& lookup, Candidates& candidates) const override {
    MergeDeclarations(resolver, lookup, candidates);
  }

  Meaning Special(Resolver& resolver, ExprRef expr) const override {
    return Operate(resolver, expr);
  }

  std::optional<Fit> FitOf(Resolver& resolver, ValuePtr argument,
                           ValuePtr parameter) const override {
    return RankConversion(resolver, argument, parameter);
  }
};

template <Dialect kDialect>
absl::Status ExtractFile(FactsBuilder& builder) {
  const Preprocessed source = Preprocess(builder.text());
  ASSIGN_OR_RETURN(
      const Node root,
      builder.Parse(kDialect == Dialect::kC ? tree_sitter_c() : tree_sitter_cpp(), source.copy));
  Extractor(builder, source, kDialect).VisitFile(root);
  return absl::OkStatus();
}

const LanguageRegistration kC({.name = "c",
                               .extensions = {".c"},
                               .extract = ExtractFile<Dialect::kC>,
                               .semantics = SharedSemantics<CppSemantics>});

// A ".h" file may be either, and the C++ grammar reads both.
const LanguageRegistration kCpp({.name = "cpp",
                                 .extensions = {".cc", ".cpp", ".cxx", ".c++", ".h", ".hh", ".hpp",
                                                ".hxx", ".h++", ".inl", ".ipp", ".tpp"},
                                 .extract = ExtractFile<Dialect::kCpp>,
                                 .semantics = SharedSemantics<CppSemantics>,
                                 .prelude = {{kPreludePath, kPrelude}}});

}  // namespace
}  // namespace codelore::ingest::cpp
