#include "services/ingest/languages/java/nominal/namespaces.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "lib/files/paths.h"
#include "services/ingest/languages/java/nominal/vocabulary.h"

namespace codelore::ingest::nominal {
namespace {

// Each import of a namespace costs a pass over the file, so a file with more gets no edges for
// them.
constexpr int kMaxImports = 1000;

bool HasTooManyImports(const FileFacts& facts) {
  int imports = 0;
  return absl::c_any_of(facts.uses, [&](const Use& use) {
    return use.kind == UseKind::kImport && ++imports > kMaxImports;
  });
}

size_t SharedFolders(std::string_view left, std::string_view right) {
  return std::count(left.begin(), std::ranges::mismatch(left, right).in1, '/');
}

void AddFiles(const Meaning& meaning, std::vector<const File*>& files) {
  for (const Candidate& candidate : meaning.candidates) {
    if (candidate.holder) {
      files.push_back(candidate.holder.file);
    } else if (candidate.value->decl) {
      files.push_back(candidate.value->decl.file);
    } else {
      for (const ValuePtr function : Functions(candidate.value))
        files.push_back(function->decl.file);
    }
  }
}

}  // namespace

ValuePtr Qualified(Resolver& resolver, ExprRef site, std::string_view dotted_name) {
  ValuePtr value = resolver.values().Namespace(site.file->root_namespace(), 0);
  for (const std::string_view part : absl::StrSplit(dotted_name, '.', absl::SkipEmpty())) {
    value = resolver.Member(value, {Name(part), kTypeSpace, site}).value;
  }
  return value;
}

ValuePtr ImportedFromProject(Resolver& resolver, const File& from, std::string_view dotted_name) {
  const size_t last = dotted_name.rfind('.') + 1;
  const ValuePtr outer = Qualified(resolver, {&from}, dotted_name.substr(0, last));
  // A member is imported from the file of its type.
  const ValuePtr type = Alternatives(outer)[0];
  if (type->decl) return type->decl.file->is_prelude() ? nullptr : outer;
  const std::string_view name = dotted_name.substr(last);
  const std::string extension = absl::StrCat(kExtensionMark, name);
  std::vector<const File*> files;
  for (const Name bound : {Name(name), Name(extension)}) {
    const Meaning found = resolver.FindMember(outer, {bound, kAnySpace, {&from}});
    if (found && found.value->Is(ValueKind::kNamespace)) return found.value;
    AddFiles(found, files);
  }
  Values modules;
  for (const File* file : files) modules.push_back(resolver.values().Module(*file));
  return modules.empty() ? nullptr : resolver.values().Union(modules);
}

std::vector<const File*> UsedFiles(Resolver& resolver, ValuePtr space) {
  const File& file = resolver.project().linked();
  if (HasTooManyImports(file.facts())) return {};
  std::vector<const File*> files;
  absl::flat_hash_set<NameId> seen;
  for (const Expr& expr : file.facts().exprs) {
    if (expr.kind != ExprKind::kName || expr.items.size > 0 || !seen.insert(expr.name).second) {
      continue;
    }
    AddFiles(resolver.FindMember(space, {file.facts().name(expr.name), kAnySpace, {&file}}), files);
  }
  return files;
}

void KeepNearestTypes(Resolver& resolver, const Lookup& lookup, std::vector<ScopeRef>& providers) {
  if (providers.size() < 2) return;
  const auto binds_type = [&](ScopeRef scope) {
    return absl::c_any_of(resolver.project().Bindings(scope, lookup.name),
                          [](const Binding& binding) { return binding.spaces & kTypeSpace; });
  };
  if (!absl::c_all_of(providers, binds_type)) return;
  const File& asking = *lookup.site.file;
  const bool asks_from_test = asking.semantics().IsTestFile(asking.path());
  const auto nearness = [&](ScopeRef scope) {
    const std::string_view path = scope.file->path();
    return std::tuple(asks_from_test || !scope.file->semantics().IsTestFile(path),
                      SharedFolders(path, asking.path()), scope.file == &asking);
  };
  const auto best = nearness(*std::ranges::max_element(providers, {}, nearness));
  std::erase_if(providers, [&](ScopeRef scope) { return nearness(scope) < best; });
}

std::string_view JvmPackageOf(std::string_view dotted_name) {
  for (size_t dot = dotted_name.find('.'); dot != dotted_name.npos && dot + 1 < dotted_name.size();
       dot = dotted_name.find('.', dot + 1)) {
    if (absl::ascii_isupper(dotted_name[dot + 1])) return dotted_name.substr(0, dot);
  }
  return dotted_name;
}

bool IsJvmTestFile(std::string_view path) {
  std::string_view outer;
  for (const std::string_view folder : absl::StrSplit(FolderOf(path), '/')) {
    if (std::exchange(outer, folder) != "src") continue;
    if (folder == "main" || folder.ends_with("Main")) return false;
    if (folder.starts_with("test") || folder.ends_with("Test") || folder == "it") return true;
  }
  const std::string_view name = path.substr(0, path.rfind('.'));
  return name.ends_with("Test") || name.ends_with("Tests") || IsInFolderNamed(path, "test") ||
         IsInFolderNamed(path, "tests") || IsInFolderNamed(path, "javatests");
}

}  // namespace codelore::ingest::nominal
