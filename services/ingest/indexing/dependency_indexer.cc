#include "services/ingest/indexing/dependency_indexer.h"

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "lib/encoding/file_name.h"
#include "lib/encoding/utf8.h"
#include "lib/files/paths.h"
#include "lib/status/macros.h"
#include "services/ingest/dependencies/package_record.h"
#include "services/ingest/extract/extract.h"
#include "services/ingest/extract/facts.h"
#include "services/ingest/languages/registry.h"

namespace codelore::ingest {
namespace {

constexpr size_t kMostFilesInAll = 50'000;

// By ecosystem and name: the folders of the manifests that declare it.
using Declarations = std::map<std::pair<std::string, std::string>, std::set<std::string>>;

std::string Folded(std::string_view name) {
  return absl::StrReplaceAll(absl::AsciiStrToLower(name), {{"_", "-"}});
}

absl::StatusOr<Declarations> FindDeclarations(const SnapshotStore& store,
                                              const DependencyRequest& request,
                                              Progress& progress) {
  const FileReader no_reader;
  FileLoader loader(store, no_reader, request.project, FactsCache::kUse, progress);
  Declarations declarations;
  for (const auto& [path, entry] : Manifest().ChangesTo(request.project)) {
    if (entry->language == nullptr || IsProgrammingLanguage(*entry->language)) continue;
    const auto loaded = loader.Load({path, std::string(BytesOf(entry->blob)), entry->language});
    RETURN_IF_ERROR(progress.CheckAlive());
    if (!loaded.ok()) continue;  // The file was skipped, as `status` says.
    const FileFacts& facts = **loaded;
    for (const Dependency& dependency : facts.dependencies) {
      const std::string name(facts.name(dependency.name).text);
      if (dependency.line == 0 || (!request.name.empty() && Folded(name) != Folded(request.name))) {
        continue;
      }
      declarations[{std::string(facts.name(dependency.ecosystem).text), name}].insert(
          UnescapeFileName(FolderOf(path)));
    }
  }
  return declarations;
}

// Reads a package once for each installation of it.
absl::StatusOr<PackageRecord> RecordOf(const SnapshotStore& store, const TreeView& tree,
                                       const DependencyRequest& request,
                                       const Installation& installation, v1::Dependency dependency,
                                       Progress& progress) {
  dependency.set_folder(EscapeFileName(installation.folder));
  dependency.set_installed_version(ToValidUtf8(installation.version));
  bool is_settled = true;
  std::string stamps = absl::StrCat(kIndexerVersion, " ", request.all_source);
  for (const std::string& receipt : installation.receipts) {
    const Stamp stamp = tree.StampAt(receipt);
    is_settled &= stamp != kUnsettled;
    absl::StrAppend(&stamps, " ", stamp);
  }
  const std::string key =
      "dependency " + HexOf(DigestOf({dependency.SerializeAsString(), stamps}), 32);
  if (is_settled && !request.anew) {
    ASSIGN_OR_RETURN(const std::string note, store.ReadNote(key));
    if (std::optional<PackageRecord> known = PackageRecord::Decode(note)) return *std::move(known);
  }
  ASSIGN_OR_RETURN(PackageRecord record, ReadPackage(tree, installation, std::move(dependency),
                                                     request.all_source ? PackageDepth::kAllSource
                                                                        : PackageDepth::kExports,
                                                     [&] { return progress.CheckAlive(); }));
  if (is_settled) RETURN_IF_ERROR(store.WriteNote(key, record.Encode()));
  return record;
}

}  // namespace

absl::StatusOr<Resolution> IndexDependencies(Indexer& indexer, const DependencyRequest& request,
                                             Progress& progress) {
  ASSIGN_OR_RETURN(const Declarations declarations,
                   FindDeclarations(indexer.store(), request, progress));
  if (declarations.empty() && !request.name.empty()) {
    return absl::NotFoundError(
        absl::StrCat("no manifest of the project declares the dependency \"", request.name, "\""));
  }
  progress.Begin(Phase::kScanning, declarations.size());
  const TreeView tree(request.root);
  Resolution resolution;
  std::map<std::string, FileEntry> files;
  for (const auto& [package, folders] : declarations) {
    v1::Dependency dependency;
    dependency.set_ecosystem(package.first);
    dependency.set_name(package.second);
    std::set<std::string> installed;
    std::string absence;
    for (const std::string& folder : folders) {
      const auto installation = FindInstallation(tree, package.first, package.second, folder);
      if (!installation.ok()) absence = installation.status().message();
      if (!installation.ok() || !installed.insert(installation->folder).second) continue;
      ASSIGN_OR_RETURN(PackageRecord record, RecordOf(indexer.store(), tree, request, *installation,
                                                      dependency, progress));
      if (files.size() + record.files.size() > kMostFilesInAll) {
        record.files.clear();
        record.dependency.set_files(0);
        record.dependency.set_truncated(true);
      }
      for (const auto& [path, entry] : record.files) files[path] = *entry;
      if (request.name.empty()) record.dependency.clear_exports();
      resolution.dependencies.push_back(std::move(record.dependency));
    }
    dependency.set_absence(absence);
    if (installed.empty()) resolution.dependencies.push_back(std::move(dependency));
    ++progress.files_done;
  }
  std::vector<FileChange> changes;
  changes.reserve(files.size());
  for (const auto& [path, entry] : files) changes.push_back({path, entry});
  ASSIGN_OR_RETURN(*resolution.state.mutable_snapshot(),
                   indexer.Index({.files = Manifest().With(std::move(changes)),
                                  .read = PackageFileReader(tree),
                                  .start_empty = true},
                                 progress));
  resolution.state.set_revision(absl::StrCat(kDependenciesRevision, request.name));
  return resolution;
}

}  // namespace codelore::ingest
