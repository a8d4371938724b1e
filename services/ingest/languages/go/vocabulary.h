// What Go's extractor and its linking rules agree on.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_GO_VOCABULARY_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_GO_VOCABULARY_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/extract/facts.h"

namespace codelore::ingest::go {

inline constexpr std::string_view kEcosystem = "go";

// The operations of kSpecial.
enum Operation : uint16_t {
  // The package `target` if it calls itself `name`; else whatever else has that name.
  kPackageNamed,
  // target[...]: the instantiation items[0] if `target` is generic, or else an element of it.
  kBrackets,
  // An element of a slice, map or channel.
  kElement,
  // A tuple of the two values that ranging over `target` gives.
  kRange,
  // A tuple of the constraints of generic type `target`.
  kConstraints,
  // A name before a colon in a literal of `target`: the field items[0], or the constant items[1].
  kLiteralKey,
};

// Marks the look-up of a name before a dot, which may be a package's.
inline constexpr Spaces kQualifierSpaces = kValueSpace | kTypeSpace;

// Properties of a source file: its package's name, its //go:build line, and the path of each
// import without a name and with a dot.
inline constexpr std::string_view kPackage = "package";
inline constexpr std::string_view kBuildLine = "build";
inline constexpr std::string_view kPlainImport = "import";
inline constexpr std::string_view kDotImport = "dot import";

// An interface is published under one of its methods or, without any, under those that it embeds.
inline std::string InterfacesWithKey(std::string_view method) {
  return absl::StrCat("go interface with ", method);
}
inline std::string InterfacesEmbeddingKey(std::string_view interface) {
  return absl::StrCat("go interface embedding ", interface);
}

// A name that starts outside ASCII counts as exported.
inline bool IsExported(std::string_view name) {
  return !name.empty() && !absl::ascii_islower(name[0]) && name[0] != '_';
}

}  // namespace codelore::ingest::go

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_GO_VOCABULARY_H_
