// How the linker knows what to link again.
//
// Everything that linking one file can learn about another has a key: that a path exists, the
// bindings of a name in a scope, one declaration, who publishes something. Project records the keys
// that each file asked about, misses included. A file's fingerprints say what stands behind each of
// its keys, without lines or positions. After an edit, the keys whose fingerprints differ are
// dirty, and exactly the files that recorded one of them are linked again. That is safe because a
// link reads other files only through Project, and keeps nothing from one file to the next.
#ifndef CODELORE_SERVICES_INGEST_LINK_DEPENDENCIES_H_
#define CODELORE_SERVICES_INGEST_LINK_DEPENDENCIES_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "lib/hash/hash.h"
#include "services/ingest/link/file.h"

namespace codelore::ingest {

// A file's id is the key of its existence. The other keys:
inline uint64_t BindingsKey(ScopeRef scope, uint64_t name) {
  return MixHashes(MixHashes(scope.file->id(), scope->key), name);
}
inline uint64_t BoundNamesKey(ScopeRef scope) { return BindingsKey(scope, 1); }
inline uint64_t DeclarationKey(DeclRef decl) { return MixHashes(decl.file->id(), decl->key); }
inline uint64_t PropertiesKey(const File& file) { return MixHashes(file.id(), 2); }
inline uint64_t RootedKey(uint64_t root, uint64_t key) { return MixHashes(root, key); }
// Marks say only that something exists, so one more file in it dirties nothing.
inline uint64_t FolderMark(std::string_view folder) { return Hash64(folder, 3); }
inline uint64_t NamespaceMark(uint64_t root, uint64_t space) {
  return MixHashes(RootedKey(root, space), 4);
}

// Recorded keys are cut to 32 bits. A collision only links one file more.
inline uint32_t ShortKey(uint64_t key) { return static_cast<uint32_t>(key); }

// By key. `file` must be loaded.
absl::flat_hash_map<uint64_t, uint64_t> Fingerprints(const File& file);

// What a snapshot keeps of each file, so that a later update needs no other file's facts.
struct LinkState {
  // What the loaded `file` offers to others.
  static LinkState OffersOf(const File& file);
  static absl::StatusOr<LinkState> Decode(std::string_view bytes);
  std::string Encode() const;

  std::vector<uint64_t> published;
  std::vector<uint64_t> namespace_marks;
  // Sorted.
  std::vector<uint32_t> lookups;
  // Of the file's edges and look-ups. If linking it again gives the same, nothing is stored.
  uint64_t outcome = 0;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_DEPENDENCIES_H_
