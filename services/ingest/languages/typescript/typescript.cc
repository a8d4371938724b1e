// TypeScript, TSX and JavaScript: what linking needs to know of them, and their registration.
#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/typescript/extractor.h"
#include "services/ingest/languages/typescript/file_finder.h"
#include "services/ingest/languages/typescript/manifests.h"
#include "services/ingest/languages/typescript/members.h"
#include "services/ingest/languages/typescript/modules.h"
#include "services/ingest/languages/typescript/operations.h"
#include "services/ingest/languages/typescript/respell.h"
#include "services/ingest/link/resolver.h"

extern "C" const TSLanguage* tree_sitter_javascript();
extern "C" const TSLanguage* tree_sitter_tsx();
extern "C" const TSLanguage* tree_sitter_typescript();

namespace codelore::ingest::typescript {
namespace {

constexpr std::string_view kBuiltinsPath = "typescript/builtins";
constexpr std::string_view kBuiltins =
#include "services/ingest/languages/typescript/builtins.prelude.inc"
    ;

constexpr std::string_view kTestInfixes[] = {".test.", ".spec.",     ".test-d.", "_test.",
                                             ".cy.",   ".e2e-spec.", ".e2e."};
constexpr std::string_view kTestFolders[] = {"__tests__", "__mocks__", "test", "tests", "e2e"};

const File* PackageOf(Project& project, const File& file) {
  return project.Nearest(FolderOf(file.path()), "package.json");
}

class TypeScriptSemantics : public Semantics {
 public:
  TypeScriptSemantics()
      : Semantics({.ecosystem = kEcosystem,
                   .builtins = kBuiltinsPath,
                   .constructor = "constructor",
                   .call_member = kCallMember}) {}

  bool IsTestFile(std::string_view path) const override {
    const std::string_view name = FileNameOf(path);
    return name.starts_with("test.") ||
           absl::c_any_of(kTestInfixes,
                          [&](std::string_view infix) { return absl::StrContains(name, infix); }) ||
           absl::c_any_of(kTestFolders,
                          [&](std::string_view folder) { return IsInFolderNamed(path, folder); });
  }

  std::vector<uint64_t> KeysOfPath(std::string_view path) const override {
    return FolderKeysOf(path);
  }

  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override {
    return ResolveImport(resolver, from, specifier);
  }

  std::vector<const File*> ImportedFiles(Resolver& resolver, ValuePtr value) const override {
    if (value->Is(ValueKind::kNamespace)) return FilesStartingWith(resolver.project(), value->text);
    std::vector<const File*> files = Semantics::ImportedFiles(resolver, value);
    if (const File* code = files.empty() ? nullptr : DescribedCode(resolver.project(), *files[0])) {
      files.push_back(code);
    }
    return files;
  }

  bool WildcardExposes(Resolver&, ValuePtr, const Lookup& lookup) const override {
    return lookup.name.text != "default" && lookup.name.text != kWholeExport;
  }

  // The globals of scripts and of `declare global` are seen within their package. A module sees a
  // JavaScript script's only through the page that loads both, which is not known.
  Meaning Global(Resolver& resolver, const Lookup& lookup) const override {
    if (const Meaning found = Library(resolver, lookup)) return found;
    Project& project = resolver.project();
    const File& from = *lookup.site.file;
    Candidates candidates;
    for (const ScopeRef scope :
         project.Providers(Hash64(absl::StrCat(kGlobalKey, lookup.name.text)))) {
      if (from.is_prelude() || PackageOf(project, *scope.file) != PackageOf(project, from) ||
          (IsJavaScriptPath(scope.file->path()) && !project.Property(from, kIsModule).empty())) {
        continue;
      }
      const Meaning found = resolver.FindInScope(scope, lookup);
      candidates.insert(candidates.end(), found.candidates.begin(), found.candidates.end());
    }
    if (candidates.empty()) return Semantics::Global(resolver, lookup);
    return resolver.values().MeaningOf(candidates);
  }

  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override {
    return FindUndeclaredMember(resolver, object, lookup);
  }

  Meaning Special(Resolver& resolver, ExprRef expr) const override {
    return EvaluateOperation(resolver, expr);
  }

  // Promise.all keeps the type of each element of a tuple.
  ValuePtr LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef call) const override {
    if (!callee->IsLibrary("all") || call.items().empty()) return nullptr;
    const ValuePtr tuple = resolver.Evaluate(call.At(call.items()[0]));
    if (!tuple->Is(ValueKind::kTuple)) return nullptr;
    Values results;
    for (const ValuePtr item : tuple->items) {
      const Meaning awaited = resolver.FindMember(item, {Name(kAwaitedMember), kMemberSpace, call});
      results.push_back(awaited ? awaited.value : item);
    }
    return resolver.LibraryValue(call, "Promise", {resolver.values().WithItems(tuple, results)});
  }

  // Types are structural, and their members are not compared. So only primitives, arrays and
  // functions can be told apart from what they do not inherit from.
  std::optional<Fit> FitOf(Resolver& resolver, ValuePtr argument,
                           ValuePtr parameter) const override {
    if (parameter->Is(ValueKind::kNull) && argument->is_known()) return Fit::kNo;
    if (parameter->Is(ValueKind::kTuple) && IsPrimitive(argument)) return Fit::kNo;
    if (!argument->Is(ValueKind::kInstance) || !parameter->Is(ValueKind::kInstance) ||
        resolver.AsBase(argument, parameter->decl) != nullptr) {
      return std::nullopt;
    }
    const bool differs = IsPrimitive(argument) || parameter->decl.file->is_prelude();
    return differs && !parameter->IsLibrary("Record") && !parameter->IsLibrary("Object")
               ? Fit::kNo
               : Fit::kCannotTell;
  }
};

template <const TSLanguage* (*grammar)(), bool is_typed>
absl::Status ExtractCode(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node program,
                   builder.Parse(grammar(), is_typed ? Respell(builder.text()) : std::nullopt));
  Extractor(builder, program, is_typed).VisitProgram();
  return absl::OkStatus();
}

const LanguageRegistration kTypeScript({.name = "typescript",
                                        .extensions = {".ts", ".mts", ".cts"},
                                        .extract = ExtractCode<tree_sitter_typescript, true>,
                                        .semantics = SharedSemantics<TypeScriptSemantics>,
                                        .prelude = {{kBuiltinsPath, kBuiltins}}});
const LanguageRegistration kTsx({.name = "tsx",
                                 .extensions = {".tsx"},
                                 .extract = ExtractCode<tree_sitter_tsx, true>,
                                 .semantics = SharedSemantics<TypeScriptSemantics>});
const LanguageRegistration kJavaScript({.name = "javascript",
                                        .extensions = {".js", ".jsx", ".mjs", ".cjs"},
                                        .extract = ExtractCode<tree_sitter_javascript, false>,
                                        .semantics = SharedSemantics<TypeScriptSemantics>});

const LanguageRegistration kPackageJson({.name = "package.json",
                                         .file_names = {"package.json"},
                                         .extract = ExtractPackageJson});
const LanguageRegistration kTsconfig({.name = "tsconfig.json",
                                      .file_names = {"*tsconfig*.json", "jsconfig*.json"},
                                      .extract = ExtractTsconfig});
const LanguageRegistration kLernaJson({.name = "lerna.json",
                                       .file_names = {"lerna.json"},
                                       .extract = ExtractLernaJson});
const LanguageRegistration kPnpmWorkspace({.name = "pnpm-workspace.yaml",
                                           .file_names = {"pnpm-workspace.yaml"},
                                           .extract = ExtractPnpmWorkspace});

}  // namespace
}  // namespace codelore::ingest::typescript
