// The only way in which linking one file may read any other. It records every question, so that
// the file is linked again when an answer changes (dependencies.h).
//
// Code may read a scope's flags, and follow any expression that it got from here. It must not
// reach a binding, declaration or property through File::facts() on its own.
#ifndef CODELORE_SERVICES_INGEST_LINK_PROJECT_H_
#define CODELORE_SERVICES_INGEST_LINK_PROJECT_H_

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "services/ingest/link/file.h"

namespace codelore::ingest {

class FileTable;
struct Prelude;

// For one thread and one file's link.
class Project {
 public:
  Project(const FileTable& files, FactsSource& source, const File& linked);

  // The file that is being linked.
  const File& linked() const { return linked_; }

  // Null if there is none.
  const File* FileAt(std::string_view path);
  const File* PreludeAt(std::string_view path) const;
  // The file of that name in `folder`, or else in the nearest folder above it.
  const File* Nearest(std::string_view folder, std::string_view name);
  bool HasFolder(std::string_view folder);

  // The scopes published under a key, sorted by path, those of preludes last. The first form finds
  // FactsBuilder::Publish and Semantics::KeysOfPath; the second, the keys at the end of facts.h.
  std::vector<ScopeRef> Providers(uint64_t key);
  std::vector<ScopeRef> Providers(uint64_t root, uint64_t key);
  bool HasNamespace(uint64_t root, uint64_t space);

  std::span<const Binding> Bindings(ScopeRef scope, Name name);
  std::vector<Name> BoundNames(ScopeRef scope);
  DeclRef Declaration(const File* file, DeclId id);
  DeclRef Owner(ScopeRef scope) { return Declaration(scope.file, scope->owner); }

  // The values of one property, in the order written; the first of them, or "".
  std::vector<std::string_view> Properties(const File& file, std::string_view key);
  std::string_view Property(const File& file, std::string_view key);
  // Every property whose key starts with `prefix`, as (the rest of the key, the value).
  std::vector<std::pair<std::string_view, std::string_view>> PropertiesUnder(
      const File& file, std::string_view prefix);

  // Whether a type of the language's prelude has a member of this name.
  bool IsLibraryMemberName(const Semantics& semantics, Name name) const;

  // The first failure to load facts. The link is void unless it is OK.
  const absl::Status& status() const { return status_; }
  // The recorded keys, sorted.
  std::vector<uint32_t> TakeLookups();

 private:
  bool Load(const File& file);
  void Record(uint64_t key);
  bool IsForeign(const File* file) const { return file != &linked_ && !file->is_prelude(); }
  std::vector<ScopeRef> FindProviders(uint64_t table_key, uint64_t publication_key);

  const FileTable& files_;
  const Prelude& prelude_;
  FactsSource& source_;
  const File& linked_;
  std::vector<uint32_t> lookups_;
  // Most look-ups are repeats. Each slot has the last key that was recorded with its low bits.
  std::array<uint32_t, 4096> recent_lookups_{};
  absl::Status status_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_PROJECT_H_
