#include "services/graph/selection/judgement.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/graph/search/names.h"
#include "services/graph/selection/manifest_text.h"

namespace codelore::graph::selection {
namespace {

bool HasSyntaxError(const std::optional<File>& file) { return file && !file->warnings().empty(); }

class Judges {
 public:
  Judges(const Project& head, const Snapshot* base, BaseMapper map_base)
      : head_(head), base_(base), map_base_(map_base) {}

  absl::Status Add(const std::string& path) {
    if (head_.rules().ignore.Match(path) && path != ".codelore.toml") {
      judgement_.ignored.push_back(path);
      return absl::OkStatus();
    }
    Cause cause = {.path = path, .file = head_.Find(path)};
    const std::optional<File> old = base_ != nullptr ? base_->FindFile(path) : std::nullopt;
    Facts facts = {.kind = KindOf(path, ""), .among_tests = IsInTestFolder(path)};
    if (old && (!cause.file || LostSymbols(*old))) {
      if (base_map_ == nullptr) {
        ASSIGN_OR_RETURN(base_map_, map_base_());
      }
      const Project base(*base_, *base_map_);
      facts = FactsOf(base, *base.Find(path));
      AddFormerUsers(base, *base.Find(path), cause);
    }
    if (cause.file) facts = FactsOf(head_, *cause.file);
    judgement_.missing += !cause.file && !old;
    if (cause.file && old && facts.kind.Governs() && !head_.rules().everything.Match(path)) {
      ASSIGN_OR_RETURN(const bool is_same,
                       IsOnlyDescribedAnew(head_.file(*cause.file), *old, facts.kind.kind));
      if (is_same) return AddDescription(std::move(cause));
    }
    // What the grammar could not read before the change is no fault of the change.
    facts.is_broken = cause.file && HasSyntaxError(head_.file(*cause.file)) && !HasSyntaxError(old);
    Decide(facts, cause);
    judgement_.causes.push_back(std::move(cause));
    return absl::OkStatus();
  }

  Judgement Finish() && { return std::move(judgement_); }

 private:
  struct Facts {
    FileKind kind;
    bool among_tests = false;
    bool exists = false;
    bool is_test = false;
    bool is_tested = false;
    bool is_explained = false;
    bool is_broken = false;
    std::string_view skip_reason;
  };

  static Facts FactsOf(const Project& project, FileNumber file) {
    const FileInfo& info = project.info(file);
    return {.kind = {info.kind, info.family},
            .among_tests = info.among_tests,
            .exists = true,
            .is_test = info.is_test,
            .is_tested = project.map().is_file_tested[file],
            .is_explained = project.map().is_explained[file],
            .skip_reason = project.file(file).skip_reason()};
  }

  bool LostSymbols(File old) const {
    return !old.skipped() && std::ranges::any_of(old.nodes(), [&](Node node) {
      return !head_.snapshot().FindNode(node.id());
    });
  }

  void AddFormerUsers(const Project& base, FileNumber file, Cause& cause) const {
    for (const Arc& arc : base.map().files.ArcsFrom(file)) {
      const bool is_group = arc.to >= base.size();
      for (const Arc& last : is_group ? base.map().files.ArcsFrom(arc.to) : std::span(&arc, 1)) {
        if (const auto user = head_.Find(base.path(last.to))) cause.users.push_back(*user);
      }
    }
  }

  absl::StatusOr<bool> IsOnlyDescribedAnew(File file, File old, Kind kind) const {
    if (kind == Kind::kLockFile || file.skipped() || old.skipped() || old.blob_id().empty() ||
        file.blob_id() == old.blob_id()) {
      return false;
    }
    ASSIGN_OR_RETURN(const Snapshot::Text text, head_.snapshot().ReadText(file));
    ASSIGN_OR_RETURN(const Snapshot::Text old_text, base_->ReadText(old));
    const bool is_manifest = kind == Kind::kManifest;
    return SubstanceOf(file.path(), is_manifest, *text) ==
           SubstanceOf(file.path(), is_manifest, *old_text);
  }

  // A new version number or description matters only to code that reads it.
  absl::Status AddDescription(Cause cause) {
    for (const Arc& arc : head_.map().files.ArcsFrom(*std::exchange(cause.file, std::nullopt))) {
      if (arc.to < head_.size() && arc.dependence != v1::DEPENDENCE_WIDENED) {
        cause.users.push_back(arc.to);
      }
    }
    for (const FileNumber file : head_.Under(FolderOf(cause.path))) {
      if (head_.clues(file).Has(Habit::kReadsVersion)) cause.users.push_back(file);
    }
    if (cause.users.empty()) judgement_.ignored.push_back(cause.path);
    judgement_.causes.push_back(std::move(cause));
    return absl::OkStatus();
  }

  // Text and pictures are data where code lies around them, and else documents.
  bool IsDocument(std::string_view path, const Facts& facts) {
    if (facts.kind.kind == Kind::kDocument) return true;
    if (facts.kind.kind != Kind::kData || facts.among_tests) return false;
    const std::string_view side = FileNameOf(SideFolderOf(path));
    if (side.starts_with("doc") || side == "website") return true;
    if (!MayBeDocument(path)) return false;
    const std::string_view package = head_.PackageOf(path, Family::kNone);
    if (FolderOf(path) == package || !side.empty()) return true;
    return !HasCode(path.substr(0, path.find('/', package.size() + 1)));
  }

  bool HasCode(std::string_view folder) {
    const auto [entry, is_new] = has_code_.try_emplace(folder);
    if (is_new) {
      entry->second = std::ranges::any_of(
          head_.Under(folder), [&](FileNumber file) { return head_.info(file).IsCode(); });
    }
    return entry->second;
  }

  // Native code is called from other languages in ways that the graph does not show.
  std::optional<FileNumber> ForeignCallerOf(std::string_view path, Family family) const {
    if ((family != Family::kC && family != Family::kRust) || !SideFolderOf(path).empty()) return {};
    for (const FileNumber test : head_.tests()) {
      const Family other = head_.info(test).family;
      const bool is_followed =
          other == family || other == Family::kNone ||
          (other == Family::kGo && FolderOf(head_.path(test)) == FolderOf(path));
      if (is_followed) continue;
      const std::string_view package = head_.PackageOf(test);
      if (IsWithin(path, package) && head_.HasManifest(package, other)) return test;
    }
    return std::nullopt;
  }

  void Decide(const Facts& facts, Cause& cause) {
    const std::string_view path = cause.path;
    if (head_.rules().everything.Match(path)) return Widen(cause, "named by a rule", "");
    if (facts.kind.Governs()) return WidenGoverned(facts, cause);
    const bool is_code = facts.kind.kind == Kind::kCode;
    const bool is_read = facts.is_tested && facts.is_explained && !IsReadImplicitly(path);
    if (facts.is_test && facts.among_tests) {
      cause.is_code = is_code;
    } else if (!is_code && is_read) {
      return;
    } else if (IsDocument(path, facts)) {
      if (!facts.is_tested) judgement_.ignored.push_back(cause.path);
    } else if (!facts.exists) {
      WidenAround(facts, cause, "not in the index");
    } else if (!facts.skip_reason.empty()) {
      WidenAround(facts, cause, absl::StrCat("not indexed (", facts.skip_reason, ")"));
    } else if (!is_code) {
      WidenAround(facts, cause, "not parsed, and what reads it is not known");
    } else if (facts.is_broken) {
      WidenAround(facts, cause, "not parsed in full");
    } else if (facts.among_tests && !facts.is_tested) {
      WidenAround(facts, cause, "among tests, and what loads it is not known");
    } else if (const auto caller = ForeignCallerOf(path, facts.kind.family)) {
      Widen(cause, "native code that another language may call", head_.PackageOf(*caller));
    } else {
      cause.is_code = true;
      if (!facts.is_tested) AddLoaders(facts.kind.family, cause);
    }
  }

  // Nothing is seen to load the module, so whatever imports by a computed name may.
  void AddLoaders(Family family, Cause& cause) {
    const std::string_view package = head_.PackageOf(cause.path, family);
    if (!SideFolderOf(cause.path).empty()) return;
    for (const FileNumber file : head_.Under(package)) {
      if (head_.info(file).family == family && head_.clues(file).Has(Habit::kComputesImports)) {
        cause.users.push_back(file);
      }
    }
  }

  void WidenGoverned(const Facts& facts, Cause& cause) {
    const Kind kind = facts.kind.kind;
    const std::string_view what = kind == Kind::kManifest   ? "a manifest"
                                  : kind == Kind::kLockFile ? "a lock file"
                                                            : "a build or runner config";
    const std::string_view folder = FolderOf(cause.path);
    // A file such as requirements/test.txt governs more than its own folder.
    const bool is_apart = kind != Kind::kManifest &&
                          (!HasCode(folder) || head_.TestsUnder(folder).empty()) &&
                          head_.PackageOf(cause.path, Family::kNone) != folder;
    if (is_apart || (facts.among_tests && head_.TestsUnder(folder).empty())) {
      return WidenAround(facts, cause, what);
    }
    Widen(cause, what, folder);
  }

  void WidenAround(const Facts& facts, Cause& cause, std::string_view why) {
    const std::string_view package = head_.PackageOf(cause.path, Family::kNone);
    const std::string_view side = SideFolderOf(cause.path);
    if (facts.among_tests && !IsReadImplicitly(cause.path)) {
      return Widen(cause, why, head_.TestFolderOf(cause.path));
    }
    Widen(cause, why, side.size() > package.size() ? side : package);
  }

  void Widen(Cause& cause, std::string_view why, std::string_view folder) {
    cause.widened_to = head_.Under(folder);
    v1::Widening& widening = judgement_.widenings.emplace_back();
    widening.set_path(cause.path);
    widening.set_cause(why);
    widening.set_folder(folder);
  }

  const Project& head_;
  const Snapshot* const base_;
  const BaseMapper map_base_;
  std::shared_ptr<const TestMap> base_map_;
  absl::flat_hash_map<std::string, bool> has_code_;
  Judgement judgement_;
};

}  // namespace

std::vector<std::string> ChangedPaths(const Layout& head, const Snapshot* base,
                                      std::span<const std::string> given, bool with_differences) {
  std::set<std::string> paths;
  for (const std::string& each : given) {
    const std::string path = head.Find(each) ? each : CleanPath(each);
    bool is_folder = false;
    for (const Snapshot* snapshot : {&head.snapshot(), base}) {
      if (snapshot == nullptr) continue;
      for (const File file : FilesUnder(*snapshot, path.empty() ? "" : path + "/")) {
        paths.emplace(file.path());
        is_folder = true;
      }
    }
    if (!is_folder) paths.insert(path);
  }
  if (with_differences) {
    const auto key = [](File file) {
      return std::tuple(file.path(), file.blob_id(), file.size(), file.skip_reason());
    };
    std::vector<File> different;
    std::ranges::set_symmetric_difference(head.snapshot().Files(), base->Files(),
                                          std::back_inserter(different), {}, key, key);
    for (const File file : different) paths.emplace(file.path());
  }
  return {paths.begin(), paths.end()};
}

absl::StatusOr<Judgement> Judge(const Project& head, const Snapshot* base, BaseMapper map_base,
                                std::span<const std::string> paths) {
  Judges judges(head, base, map_base);
  for (const std::string& path : paths) RETURN_IF_ERROR(judges.Add(path));
  return std::move(judges).Finish();
}

}  // namespace codelore::graph::selection
