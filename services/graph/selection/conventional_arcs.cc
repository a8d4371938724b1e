#include "services/graph/selection/conventional_arcs.h"

#include <algorithm>
#include <optional>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "re2/re2.h"

namespace codelore::graph::selection {
namespace {

class Conventions {
 public:
  Conventions(const Layout& layout, const FileUses& uses, FileArcs& arcs)
      : layout_(layout), uses_(uses), arcs_(arcs) {}

  void AddFor(FileNumber file) {
    const FileInfo& info = layout_.info(file);
    if (info.Governs()) return AddGoverned(file);
    AddSnapshot(file);
    if (!info.IsCode()) return;
    if (info.family == Family::kPython) AddPython(file);
    if (info.family == Family::kJavaScript) AddJavaScript(file);
    if (info.family == Family::kGo) AddGo(file);
    if (info.family == Family::kC) AddHeader(file);
    if (info.family == Family::kRust &&
        layout_.path(file) == ResolveWithinRoot(layout_.PackageOf(file), "build.rs")) {
      AddGoverned(file);
    }
    if (info.clues->Has(Habit::kSetsUpPackage)) SetUp(layout_.PackageOf(file), file);
    if (info.clues->Has(Habit::kBootsApplication)) AddApplication(file);
  }

  // Nothing is known of what such a test uses.
  void AddOpaqueTest(FileNumber test) {
    const std::string_view package = layout_.PackageOf(layout_.path(test), Family::kNone);
    arcs_.Add(test, v1::DEPENDENCE_WIDENED,
              arcs_.Group("all but tests", package, [&](FileNumber f) {
                return !layout_.info(f).is_test && layout_.info(f).kind != Kind::kDocument &&
                       !MayBeDocument(layout_.path(f));
              }));
  }

  void AddRules() {
    int number = 0;
    for (const Rules::Dependency& rule : layout_.rules().depends) {
      const Vertex group = arcs_.Group(absl::StrCat("rule ", ++number), "", [&](FileNumber file) {
        const bool matches = rule.on.Match(layout_.path(file));
        if (matches) arcs_.Explain(file);
        return matches;
      });
      for (const FileNumber file : layout_.all()) {
        if (rule.dependents.Match(layout_.path(file))) arcs_.Add(file, v1::DEPENDENCE_RULE, group);
      }
    }
  }

 private:
  void SetUp(std::string_view folder, FileNumber by) {
    for (const FileNumber test : layout_.TestsUnder(folder)) {
      if (layout_.info(test).family != layout_.info(by).family) continue;
      arcs_.Add(test, v1::DEPENDENCE_SET_UP_BY, by);
    }
  }

  void AddGoverned(FileNumber config) {
    for (const FileNumber file : layout_.Under(FolderOf(layout_.path(config)))) {
      if (layout_.info(file).IsCode() || layout_.info(file).is_test) {
        arcs_.Add(file, v1::DEPENDENCE_WIDENED, config);
      }
    }
  }

  // Jest, Vitest and Playwright name a snapshot after its test file, and so does syrupy.
  void AddSnapshot(FileNumber file) {
    const std::string_view path = layout_.path(file);
    if (!absl::StrContains(path, "snap")) return;
    static const LazyRE2 kSnapshot = {
        R"((.*/|)(?:__snapshots__/([^/]+?)(?:\.snap|\.ambr|/.*)|([^/]+)(?:-snapshots/.*|\.snap(?:shot)?)))"};
    std::string folder, inside, beside;
    if (!RE2::FullMatch(path, *kSnapshot, &folder, &inside, &beside)) return;
    if (inside.empty() && absl::EndsWith(folder, "__snapshots__/")) {
      folder.resize(folder.size() - std::string_view("__snapshots__/").size());
    }
    for (const char* ending : {"", ".py"}) {
      if (const auto test = layout_.Find(absl::StrCat(folder, inside, beside, ending))) {
        arcs_.Add(*test, v1::DEPENDENCE_NAMES, file);
        arcs_.Explain(file);
      }
    }
  }

  void AddPython(FileNumber file) {
    const std::string_view path = layout_.path(file);
    for (const std::string_view folder : FoldersAround(path)) {
      const std::optional<FileNumber> package =
          layout_.Find(ResolveWithinRoot(folder, "__init__.py"));
      if (!package || *package == file) continue;
      arcs_.Add(file, v1::DEPENDENCE_SAME_PACKAGE, *package);
      break;
    }
    const std::string_view name = FileNameOf(path);
    if (name == "conftest.py" || name == "manage.py") {
      SetUp(FolderOf(path), file);
    } else if (name == "sitecustomize.py") {
      SetUp(layout_.PackageOf(file), file);
    } else if (EndingOf(path) == ".pyi") {
      // An import may have been linked to the stub.
      if (const auto module = layout_.Find(path.substr(0, path.size() - 1))) {
        arcs_.Add(file, v1::DEPENDENCE_SAME_PACKAGE, *module);
      }
    }
    // Django loads these parts of each application.
    static const LazyRE2 kParts = {R"((.+?)/((models|apps|admin|urls)(\.py|/__init__\.py))"
                                   R"(|(migrations|templatetags|management/commands)/\w+\.py))"};
    std::string application;
    if (!layout_.info(file).is_test && RE2::FullMatch(path, *kParts, &application) &&
        (FileNameOf(FolderOf(path)) != "migrations" ||
         layout_.Find(ResolveWithinRoot(application, "models.py")) ||
         layout_.Find(ResolveWithinRoot(application, "models/__init__.py")))) {
      SetUp(application, file);
    }
  }

  void AddJavaScript(FileNumber file) {
    const std::string_view path = layout_.path(file);
    if (StemOf(path) == "setupTests") SetUp(layout_.PackageOf(file), file);
    // An import may have been linked to the declarations.
    if (const size_t at = path.rfind(".d."); at != std::string_view::npos) {
      for (const char* ending : {".js", ".mjs", ".cjs", ".jsx"}) {
        if (const auto code = layout_.Find(absl::StrCat(path.substr(0, at), ending))) {
          arcs_.Add(file, v1::DEPENDENCE_SAME_PACKAGE, *code);
        }
      }
    }
    const size_t mocks = absl::StrCat("/", path).find("/__mocks__/");
    if (mocks == std::string::npos) return;
    const std::string_view folder = FolderOf(path.substr(0, mocks));
    if (const auto mocked = layout_.Find(ResolveWithinRoot(folder, FileNameOf(path)))) {
      arcs_.Add(*mocked, v1::DEPENDENCE_MAY_LOAD, file);
    } else {
      SetUp(layout_.PackageOf(file), file);
    }
  }

  // A package is compiled as a whole, and all its tests share one process.
  void AddGo(FileNumber file) {
    const std::string_view folder = FolderOf(layout_.path(file));
    const auto is_beside = [&](FileNumber other) {
      return FolderOf(layout_.path(other)) == folder;
    };
    arcs_.Add(file, v1::DEPENDENCE_SAME_PACKAGE, arcs_.Group("go", folder, [&](FileNumber other) {
      if (!is_beside(other)) return false;
      const FileInfo& info = layout_.info(other);
      const bool is_assembly = EndingOf(layout_.path(other)) == ".s";
      if (is_assembly) arcs_.Explain(other);
      return is_assembly || info.family == Family::kC ||
             (info.IsCode() && info.family == Family::kGo && !info.is_test);
    }));
    if (!layout_.info(file).is_test) return;
    arcs_.Add(file, v1::DEPENDENCE_SAME_PACKAGE, arcs_.Group("go tests", folder, [&](FileNumber f) {
      return layout_.info(f).is_test && is_beside(f);
    }));
    arcs_.Add(file, v1::DEPENDENCE_NAMES,
              arcs_.Group("go data", ResolveWithinRoot(folder, "testdata"), [&](FileNumber data) {
                arcs_.Explain(data);
                return true;
              }));
  }

  // Whoever includes a header is linked with the code behind it.
  void AddHeader(FileNumber file) {
    const std::string_view path = layout_.path(file);
    if (EndingOf(path).starts_with(".h") || !layout_.info(file).IsSource()) return;
    for (const FileNumber header : uses_.imports[file]) {
      if (StemOf(layout_.path(header)) == StemOf(path)) {
        arcs_.Add(header, v1::DEPENDENCE_SAME_PACKAGE, file);
      }
    }
  }

  void AddApplication(FileNumber file) {
    const Family family = layout_.info(file).family;
    // Modules of the JVM and of .NET find the parts of the modules that they depend on, too.
    const bool spans_packages = family == Family::kJvm || family == Family::kDotNet;
    arcs_.Add(file, v1::DEPENDENCE_MAY_LOAD,
              arcs_.Group(absl::StrCat("application ", static_cast<int>(family)),
                          spans_packages ? "" : layout_.PackageOf(file), [&](FileNumber part) {
                            const FileInfo& info = layout_.info(part);
                            return info.IsCode() && info.family == family &&
                                   !(info.is_test && info.among_tests);
                          }));
  }

  const Layout& layout_;
  const FileUses& uses_;
  FileArcs& arcs_;
};

}  // namespace

void AddConventionalArcs(const Layout& layout, const FileUses& uses, FileArcs& arcs) {
  Conventions conventions(layout, uses, arcs);
  for (const FileNumber file : layout.all()) conventions.AddFor(file);
  for (const FileNumber test : layout.tests()) {
    if (!layout.info(test).IsCode() || layout.file(test).skipped()) conventions.AddOpaqueTest(test);
  }
  conventions.AddRules();
}

}  // namespace codelore::graph::selection
