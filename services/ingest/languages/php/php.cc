// PHP: what linking needs to know of it, and its registration.
#include <string>

#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/php/extractor.h"
#include "services/ingest/link/resolver.h"

extern "C" const TSLanguage* tree_sitter_php();

namespace codelore::ingest::php {
namespace {

class PhpSemantics : public Semantics {
 public:
  PhpSemantics()
      : Semantics(
            {.ecosystem = "composer", .constructor = "__construct", .call_member = "__invoke"}) {}

  bool IsTestFile(std::string_view path) const override {
    return path.ends_with("Test.php") || IsInFolderNamed(path, "tests") ||
           IsInFolderNamed(path, "Tests");
  }

  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override {
    ValueArena& values = resolver.values();
    if (specifier.starts_with(kFilePrefix)) {
      const std::optional<std::string> path = ResolvePath(FolderOf(from.path()), specifier);
      const File* file = path ? resolver.project().FileAt(*path) : nullptr;
      return file != nullptr ? values.Module(*file) : values.unknown();
    }
    specifier = absl::StripPrefix(specifier, "\\");
    const uint64_t space = NamespaceKey(absl::StrReplaceAll(specifier, {{"\\", "."}}));
    if (specifier.empty() || resolver.project().HasNamespace(from.root_namespace(), space)) {
      return values.Namespace(from.root_namespace(), space);
    }
    return values.External(specifier.substr(0, specifier.find('\\')));
  }

  // Functions and constants, but not classes, fall back on the global namespace.
  Meaning Global(Resolver& resolver, const Lookup& lookup) const override {
    if (lookup.name.text.starts_with('$')) return {};
    const Meaning global =
        lookup.spaces == kTypeSpace
            ? Meaning{}
            : resolver.FindInNamespace(lookup.site.file->root_namespace(), 0, lookup);
    return global ? global : resolver.values().MeaningOf(resolver.values().External());
  }

  // What is imported from outside goes by its vendor's namespace; a built-in class is no package.
  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup&) const override {
    if (object->Is(ValueKind::kExternal)) return resolver.values().MeaningOf(object);
    return object->Is(ValueKind::kNamespace)
               ? resolver.values().MeaningOf(resolver.values().External())
               : Meaning{};
  }
};

absl::Status ExtractPhp(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node program, builder.Parse(tree_sitter_php()));
  Extractor(builder).VisitProgram(program);
  return absl::OkStatus();
}

const LanguageRegistration kPhp({.name = "php",
                                 .extensions = {".php"},
                                 .extract = ExtractPhp,
                                 .semantics = SharedSemantics<PhpSemantics>});

}  // namespace
}  // namespace codelore::ingest::php
