// Ruby: what linking needs to know of it, and its registration.
#include <string>

#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/extract/language.h"
#include "services/ingest/languages/ruby/extractor.h"
#include "services/ingest/link/resolver.h"

extern "C" const TSLanguage* tree_sitter_ruby();

namespace codelore::ingest::ruby {
namespace {

constexpr std::string_view kCorePath = "ruby/core";
constexpr std::string_view kCore =
#include "services/ingest/languages/ruby/core.prelude.inc"
    ;

// The folders that Bundler and the test runners put on the load path.
constexpr std::string_view kLoadFolders[] = {"/lib/", "/spec/", "/test/"};

uint64_t FeatureKey(std::string_view path) { return Hash64(path, Hash64("ruby feature")); }

class RubySemantics : public Semantics {
 public:
  RubySemantics()
      : Semantics({.ecosystem = "gem", .builtins = kCorePath, .constructor = "initialize"}) {}

  bool IsTestFile(std::string_view path) const override {
    return path.ends_with("_spec.rb") || path.ends_with("_test.rb") ||
           (!IsInFolderNamed(path, "lib") &&
            (IsInFolderNamed(path, "spec") || IsInFolderNamed(path, "test")));
  }

  std::vector<uint64_t> KeysOfPath(std::string_view path) const override {
    const std::string rooted = absl::StrCat("/", path);
    std::vector<uint64_t> keys;
    for (const std::string_view folder : kLoadFolders) {
      const size_t at = rooted.find(folder);
      if (at != rooted.npos) keys.push_back(FeatureKey(rooted.substr(at + folder.size())));
    }
    return keys;
  }

  // The empty specifier is the top-level namespace, as in `::Name`.
  ValuePtr ResolveModule(Resolver& resolver, const File& from,
                         std::string_view specifier) const override {
    ValueArena& values = resolver.values();
    if (specifier.empty()) return values.Namespace(from.root_namespace(), 0);
    const std::string feature = absl::StrCat(specifier, specifier.ends_with(".rb") ? "" : ".rb");
    if (specifier.starts_with('.')) {
      const std::optional<std::string> path = ResolvePath(FolderOf(from.path()), feature);
      const File* file = path ? resolver.project().FileAt(*path) : nullptr;
      return file != nullptr ? values.Module(*file) : values.unknown();
    }
    const std::vector<ScopeRef> found = resolver.project().Providers(FeatureKey(feature));
    if (found.empty()) return values.External(specifier.substr(0, specifier.find('/')));
    return found.size() == 1 ? values.Module(*found[0].file) : values.unknown();
  }

  // A constant that no enclosing module has may come from an ancestor of the innermost.
  Meaning Global(Resolver& resolver, const Lookup& lookup) const override {
    if (lookup.spaces == kValueSpace) return {};
    ScopeRef scope = {lookup.site.file, lookup.site->target};
    while (scope.id != kFileScope && !(scope->flags & Scope::kShared)) scope.id = scope->parent;
    if (const Meaning inherited =
            resolver.FindMember(resolver.Self(resolver.project().Owner(scope)), lookup)) {
      return inherited;
    }
    return resolver.values().MeaningOf(resolver.values().External(lookup.name.text));
  }

  Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const override {
    if (lookup.spaces != kFunctionSpace || !object->decl) return {};
    if (object->Is(ValueKind::kType)) {
      const Meaning modules =
          resolver.FindMember(object, {Name(kExtendedModules), kMacroSpace, lookup.site});
      for (const Candidate& module : modules.candidates) {
        if (const Meaning found = resolver.FindMember(module.value, lookup)) return found;
      }
    }
    if (const Meaning found =
            resolver.FindMember(resolver.LibraryValue(lookup.site, "Object"), lookup)) {
      return found;
    }
    // A method defined at the top level is private to every object.
    const ExprKind receiver = lookup.site.target()->kind;
    if (receiver != ExprKind::kSelf && receiver != ExprKind::kClassOf) return {};
    return resolver.FindInNamespace(lookup.site.file->root_namespace(), 0, lookup);
  }

  ValuePtr LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef) const override {
    return Functions(callee).empty() ? nullptr : resolver.values().opaque();
  }
};

absl::Status ExtractRuby(FactsBuilder& builder) {
  ASSIGN_OR_RETURN(const Node program, builder.Parse(tree_sitter_ruby()));
  Extractor(builder).VisitProgram(program);
  return absl::OkStatus();
}

const LanguageRegistration kRuby({.name = "ruby",
                                  .extensions = {".rb", ".rake"},
                                  .file_names = {"Rakefile"},
                                  .extract = ExtractRuby,
                                  .semantics = SharedSemantics<RubySemantics>,
                                  .prelude = {{kCorePath, kCore}}});

}  // namespace
}  // namespace codelore::ingest::ruby
