// Python: what linking needs to know of it, and its registration.
#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/python/extractor.h"
#include "services/ingest/languages/python/modules.h"
#include "services/ingest/link/resolver.h"

extern "C" const TSLanguage* tree_sitter_python();

namespace codelore::ingest::python {
namespace {

constexpr std::string_view kBuiltinsPath = "python/builtins";
constexpr std::string_view kBuiltins =
#include "services/ingest/languages/python/builtins.prelude.inc"
    ;

// The modules whose names the prelude declares.
constexpr std::string_view kPreludeModules[] = {
    "abc",   "asyncio", "builtins", "collections", "contextlib",       "contextvars",
    "queue", "weakref", "copy",     "typing",      "typing_extensions"};

class PythonSemantics : public Semantics {
 public:
  PythonSemantics()
      : Semantics({.ecosystem = "pypi",
                   .builtins = kBuiltinsPath,
                   .constructor = "__init__",
                   .call_member = "__call__",
                   .implicit_type_parameters = true}) {}

  // A folder named "test" deeper down is often a library's support for its users' tests.
  bool IsTestFile(std::string_view path) const override {
    const std::string_view name = FileNameOf(path);
    return name.starts_with("test_") || name.ends_with("_test.py") || name == "tests.py" ||
           name == "conftest.py" || path.starts_with("test/") || IsInFolderNamed(path, "tests");
  }

  std::vector<uint64_t> KeysOfPath(std::string_view path) const override {
    return {ModuleKeyOf(path)};
  }

  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override {
    return ResolveImport(resolver, from, specifier);
  }

  bool WildcardExposes(Resolver& resolver, ValuePtr source, const Lookup& lookup) const override {
    if (!source->Is(ValueKind::kModule)) return false;
    const File& module = *source->decl.file;
    const auto listed = resolver.project().Properties(module, kExportedName);
    if (absl::c_linear_search(listed, lookup.name.text)) return true;
    return !lookup.name.text.starts_with('_') &&
           (listed.empty() || !resolver.project().Property(module, kComputedExports).empty());
  }

  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override {
    ValueArena& values = resolver.values();
    if (object->Is(ValueKind::kModule) || object->Is(ValueKind::kNamespace)) {
      const ValuePtr module = Submodule(resolver, object, lookup.name.text);
      return module != nullptr ? values.MeaningOf(module) : Meaning{};
    }
    if (object->Is(ValueKind::kExternal) && absl::c_linear_search(kPreludeModules, object->text)) {
      return Library(resolver, lookup);
    }
    if (object->Is(ValueKind::kTuple)) {
      return resolver.FindMember(
          resolver.LibraryValue(lookup.site, "tuple", {values.Union(object->items)}), lookup);
    }
    if (object->Is(ValueKind::kInstance) && lookup.name.text == "__class__") {
      return values.MeaningOf(resolver.ClassOf(object));
    }
    // Every class inherits from `object`.
    const bool is_of_object = lookup.name.text == "__init__" || lookup.name.text == "__new__";
    return is_of_object && object->is_known() ? values.MeaningOf(values.External()) : Meaning{};
  }

  // The one operation is kSubscript.
  Meaning Special(Resolver& resolver, ExprRef expr) const override {
    return resolver.values().MeaningOf(
        resolver.Map(resolver.Evaluate(expr.target()), [&](ValuePtr object) {
          if (!object->Is(ValueKind::kType)) {
            const Meaning method = resolver.Member(object, {Name("__getitem__"), kAnySpace, expr});
            return resolver.CallResult(method.value, expr);
          }
          Values arguments;
          for (const ExprId item : expr.items()) arguments.push_back(resolver.Type(expr.At(item)));
          return resolver.values().WithItems(object, arguments);
        }));
  }

  // By convention a capitalised name is a class, so calling it makes a library's own object.
  ValuePtr LibraryCall(Resolver&, ValuePtr callee, ExprRef) const override {
    const bool is_class = callee->Is(ValueKind::kExternal) && !callee->text.empty() &&
                          absl::ascii_isupper(callee->text[0]);
    return is_class ? callee : nullptr;
  }
};

absl::Status ExtractPython(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node module, builder.Parse(tree_sitter_python()));
  Extractor(builder).VisitModule(module);
  return absl::OkStatus();
}

const LanguageRegistration kPython({.name = "python",
                                    .extensions = {".py", ".pyi"},
                                    .extract = ExtractPython,
                                    .semantics = SharedSemantics<PythonSemantics>,
                                    .prelude = {{kBuiltinsPath, kBuiltins}}});

}  // namespace
}  // namespace codelore::ingest::python
