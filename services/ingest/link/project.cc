#include "services/ingest/link/project.h"

#include <algorithm>
#include <utility>

#include "lib/files/paths.h"
#include "services/ingest/link/dependencies.h"
#include "services/ingest/link/file_table.h"
#include "services/ingest/link/prelude.h"

namespace codelore::ingest {

Project::Project(const FileTable& files, FactsSource& source, const File& linked)
    : files_(files), prelude_(Prelude::Get()), source_(source), linked_(linked) {}

const File* Project::FileAt(std::string_view path) {
  const uint64_t id = Hash64(path);
  Record(id);
  const FileTable::Entry* entry = files_.Find(id);
  return entry != nullptr && Load(*entry->file) ? entry->file.get() : nullptr;
}

const File* Project::PreludeAt(std::string_view path) const {
  const FileTable::Entry* entry = prelude_.files.Find(Hash64(path));
  return entry != nullptr ? entry->file.get() : nullptr;
}

const File* Project::Nearest(std::string_view folder, std::string_view name) {
  for (;; folder = FolderOf(folder)) {
    const File* file = FileAt(JoinPath(folder, name));
    if (file != nullptr || folder.empty()) return file;
  }
}

bool Project::HasFolder(std::string_view folder) {
  if (folder.empty()) return true;
  Record(FolderMark(folder));
  return files_.HasMark(FolderMark(folder));
}

std::vector<ScopeRef> Project::Providers(uint64_t key) { return FindProviders(key, key); }

std::vector<ScopeRef> Project::Providers(uint64_t root, uint64_t key) {
  return FindProviders(RootedKey(root, key), key);
}

std::vector<ScopeRef> Project::FindProviders(uint64_t table_key, uint64_t publication_key) {
  Record(table_key);
  std::vector<ScopeRef> scopes;
  for (const FileTable* table : {&files_, &prelude_.files}) {
    const std::span<const File* const> publishers = table->Publishers(table_key);
    scopes.reserve(scopes.size() + publishers.size());
    for (const File* file : publishers) {
      if (!Load(*file)) continue;
      const auto found = std::ranges::equal_range(file->facts().publications, publication_key, {},
                                                  &Publication::key);
      if (found.empty()) scopes.push_back({file, kFileScope});
      for (const Publication& publication : found) scopes.push_back({file, publication.scope});
    }
  }
  return scopes;
}

bool Project::HasNamespace(uint64_t root, uint64_t space) {
  const uint64_t mark = NamespaceMark(root, space);
  Record(mark);
  return files_.HasMark(mark) || prelude_.files.HasMark(mark);
}

std::span<const Binding> Project::Bindings(ScopeRef scope, Name name) {
  if (IsForeign(scope.file)) Record(BindingsKey(scope, name.hash));
  return scope.file->facts().BindingsOf(scope.id, name.hash);
}

std::vector<Name> Project::BoundNames(ScopeRef scope) {
  if (IsForeign(scope.file)) Record(BoundNamesKey(scope));
  const FileFacts& facts = scope.file->facts();
  std::vector<Name> names;
  for (uint32_t i = 0; i < scope->bindings.size; ++i) {
    const Name name = facts.name(facts.bindings[scope->bindings.begin + i].name);
    if (names.empty() || names.back().hash != name.hash) names.push_back(name);
  }
  return names;
}

DeclRef Project::Declaration(const File* file, DeclId id) {
  if (id == 0) return {};
  const DeclRef decl = {file, id};
  if (IsForeign(file)) Record(DeclarationKey(decl));
  return decl;
}

std::vector<std::pair<std::string_view, std::string_view>> Project::PropertiesUnder(
    const File& file, std::string_view prefix) {
  if (IsForeign(&file)) Record(PropertiesKey(file));
  std::vector<std::pair<std::string_view, std::string_view>> found;
  for (const auto& [key, value] : file.facts().properties) {
    const std::string_view whole = file.facts().name(key).text;
    if (whole.starts_with(prefix)) {
      found.emplace_back(whole.substr(prefix.size()), file.facts().name(value).text);
    }
  }
  return found;
}

std::vector<std::string_view> Project::Properties(const File& file, std::string_view key) {
  if (IsForeign(&file)) Record(PropertiesKey(file));
  const FileFacts& facts = file.facts();
  const uint64_t hash = Hash64(key);
  std::vector<std::string_view> values;
  for (const auto& property : facts.properties) {
    if (facts.name_hashes[property.key] == hash) values.push_back(facts.name(property.value).text);
  }
  return values;
}

std::string_view Project::Property(const File& file, std::string_view key) {
  const std::vector<std::string_view> values = Properties(file, key);
  return values.empty() ? std::string_view() : values.front();
}

bool Project::IsLibraryMemberName(const Semantics& semantics, Name name) const {
  return prelude_.member_names.contains(std::pair(&semantics, name.hash));
}

std::vector<uint32_t> Project::TakeLookups() {
  std::ranges::sort(lookups_);
  return {lookups_.begin(), std::ranges::unique(lookups_).begin()};
}

bool Project::Load(const File& file) {
  const absl::Status loaded = file.Load(source_);
  status_.Update(loaded);
  return loaded.ok();
}

void Project::Record(uint64_t key) {
  const uint32_t cut = ShortKey(key);
  const uint32_t last = std::exchange(recent_lookups_[cut % recent_lookups_.size()], cut);
  if (last != cut || cut == 0) lookups_.push_back(cut);
}

}  // namespace codelore::ingest
