#include "services/graph/selection/test_files.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "re2/re2.h"

namespace codelore::graph::selection {
namespace {

bool HasDecorator(Node node, const RE2& pattern) {
  return node.row().decorators != 0 &&
         std::ranges::any_of(node.decorators(), [&](std::string_view text) {
           return RE2::PartialMatch(text, pattern);
         });
}

template <typename Predicate>
bool HasNode(File file, Predicate predicate) {
  return !file.skipped() && std::ranges::any_of(file.nodes(), predicate);
}

bool IsConcreteClass(Node node) {
  return node.kind() == v1::NODE_KIND_CLASS && !node.is_abstract();
}

// For a file whose text or language says nothing.
bool IsNamedLikeTest(std::string_view path) {
  static const LazyRE2 kNames = {
      R"(test_.*\.(py|rb)|.*_(test\.(py|go|rb|cc|cpp)|spec\.rb)|.*Tests?\.(java|kt|cs|php))"
      R"(|(.*[._-](test|spec|cy|e2e|e2e-spec|test-d)|test)\.[cm]?[jt]sx?)"};
  return RE2::FullMatch(FileNameOf(path), *kNames);
}

bool IsPythonTest(File file, const FileInfo& info, bool has_tests) {
  if (EndingOf(file.path()) != ".py") return false;
  // A file that only inherits or imports its tests is told from source by where it lies.
  if (IsNamedLikeTest(file.path())) {
    return has_tests || IsInTestFolder(file.path()) || HasNode(file, IsConcreteClass);
  }
  // unittest and Django look for test*.py.
  if (!FileNameOf(file.path()).starts_with("test")) return false;
  if (info.among_tests || IsInTestFolder(file.path())) {
    return has_tests || FileNameOf(file.path()) == "tests.py";
  }
  return has_tests && HasNode(file, [](Node node) { return node.name().starts_with("test_"); });
}

bool IsJavaScriptTest(std::string_view path, const FileInfo& info) {
  if (absl::StrContains(FileNameOf(path), ".d.ts")) return false;
  if (info.clues->Has(Habit::kDeclaresTests)) return true;
  // Jest runs all under __tests__, and Node.js all under test.
  return IsNamedLikeTest(path) || (info.among_tests && info.clues->Has(Habit::kAsserts));
}

bool IsRustTest(std::string_view path, const FileInfo& info) {
  return info.clues->Has(Habit::kDoctests) ||
         (FileNameOf(FolderOf(path)) == "tests" && FileNameOf(path) != "mod.rs") ||
         (FileNameOf(path) == "main.rs" && FileNameOf(FolderOf(FolderOf(path))) == "tests");
}

void ApplyPytestSettings(const Layout& layout, FileNumber config, std::vector<FileInfo>& infos) {
  const Clues& settings = layout.clues(config);
  const std::string_view root = FolderOf(layout.path(config));
  std::vector<std::string> folders;
  folders.reserve(settings.test_folders.size());
  for (const std::string& folder : settings.test_folders) {
    const std::string path = ResolveWithinRoot(root, folder);
    folders.push_back(path.empty() ? "**" : absl::StrCat("/", path));
  }
  const Globs names(settings.test_names);
  const Globs searched(folders);
  const auto is_searched = [&](FileNumber file) { return searched.Match(layout.path(file)); };
  // pytest looks everywhere if the folders do not exist.
  const bool is_narrowed = std::ranges::any_of(layout.Under(root), is_searched);
  for (const FileNumber file : layout.Under(root)) {
    FileInfo& info = infos[file];
    const std::string_view path = layout.path(file);
    if (is_narrowed && !is_searched(file)) {
      // Tests elsewhere may have a job of their own, but examples are not meant to be run.
      if (info.family == Family::kPython && !SideFolderOf(path).empty()) info.is_test = false;
      continue;
    }
    const bool is_module = info.IsCode() && info.family == Family::kPython;
    info.is_test |= (is_module || MayBeDocument(path)) && names.Match(path) &&
                    FileNameOf(path) != "conftest.py" && FileNameOf(path) != "__init__.py";
    info.is_test |=
        is_module && settings.Has(Habit::kDoctests) && info.clues->Has(Habit::kDoctests);
  }
}

}  // namespace

bool IsTestFunction(Node node, Family family) {
  if (node.kind() != v1::NODE_KIND_FUNCTION) return false;
  static const LazyRE2 kMarks = {
      R"(^[@#\[]*([\w.:]*[.:])?(\w*Test|Test(Case\w*|Factory|Template|Method)|\w*(Fact|Theory))"
      R"(|test|rstest|test_case|quickcheck|proptest)\b)"};
  static const LazyRE2 kGoNames = {R"((Test|Example|Fuzz)([^a-z].*)?)"};
  static const LazyRE2 kJavaScriptCall = {R"(^(await )?(\w+\.)?[xf]?(it|test|specify)\b[.(])"};
  const std::string_view name = node.name();
  switch (family) {
    case Family::kPython:
      return name.starts_with("test") && (node.is_member() || node.qualified_name() == name) &&
             std::ranges::none_of(node.decorators(), [](std::string_view text) {
               return absl::StrContains(text, "fixture");
             });
    case Family::kGo:
      return !node.is_member() && name != "TestMain" && RE2::FullMatch(name, *kGoNames);
    case Family::kJavaScript:
      return RE2::PartialMatch(node.signature(), *kJavaScriptCall);
    case Family::kC:
      return node.is_test() && absl::StrContains(node.signature(), "TEST");
    case Family::kRust:
      return HasDecorator(node, *kMarks);
    default:
      return node.is_test() && (name.starts_with("test") || HasDecorator(node, *kMarks));
  }
}

bool IsTestByConvention(File file, const FileInfo& info) {
  const std::string_view path = file.path();
  if (absl::StrContains(absl::StrCat("/", path), "/testdata/")) return false;
  if (!info.IsCode())
    return info.kind == Kind::kData && (IsForeignTest(path) || IsNamedLikeTest(path));
  if (file.skipped()) return IsNamedLikeTest(path);
  const bool has_tests =
      HasNode(file, [&](Node node) { return IsTestFunction(node, info.family); });
  static const LazyRE2 kClassNames = {R"(.*(Tests?|TestCase|IT|Spec|Suite))"};
  switch (info.family) {
    case Family::kPython:
      return IsPythonTest(file, info, has_tests);
    case Family::kJavaScript:
      return IsJavaScriptTest(path, info);
    case Family::kGo:
      return path.ends_with("_test.go");
    case Family::kRust:
      return has_tests || IsRustTest(path, info);
    case Family::kC:
      return !EndingOf(path).starts_with(".h") &&
             (has_tests || (info.among_tests &&
                            (absl::StrContainsIgnoreCase(FileNameOf(path), "test") ||
                             HasNode(file, [](Node node) { return node.name() == "main"; }))));
    case Family::kRuby:
      return IsNamedLikeTest(path) ? info.among_tests && StemOf(path) != "test_helper"
                                   : info.among_tests && StemOf(path).starts_with("spec_") &&
                                         StemOf(path) != "spec_helper";
    case Family::kPhp:
      return path.ends_with("Test.php") || (has_tests && HasNode(file, IsConcreteClass));
    default:
      // A class may inherit all its tests.
      return HasNode(file, IsConcreteClass) &&
             (has_tests || (info.among_tests && RE2::FullMatch(StemOf(path), *kClassNames)));
  }
}

void ApplyTestSettings(const Layout& layout, std::vector<FileInfo>& infos) {
  for (const FileNumber file : layout.all()) {
    const Clues& clues = layout.clues(file);
    const bool has_settings =
        !clues.test_names.empty() || !clues.test_folders.empty() || clues.Has(Habit::kDoctests);
    if (infos[file].Governs() && has_settings) ApplyPytestSettings(layout, file, infos);
  }
  for (const FileNumber file : layout.all()) {
    infos[file].is_test |= layout.rules().tests.Match(layout.path(file));
  }
}

}  // namespace codelore::graph::selection
