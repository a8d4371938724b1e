// What the extractors of Java, C# and Kotlin write, and their Semantics read.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_VOCABULARY_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_VOCABULARY_H_

#include <cstdint>
#include <string_view>

#include "services/ingest/extract/facts.h"

namespace codelore::ingest::nominal {

// The numbers of kSpecial expressions.
enum Operation : uint16_t {
  // What the dotted `name` means, starting from the root namespace.
  kQualified,
  // What the name or member `target` means when it is called with `items`.
  kCallee,
  // The member `target`, or else an extension. items[0] is its ExtensionName, as a plain name.
  kExtensible,
  // The constructors of class `target`, as a function value.
  kConstructorsOf,
  // Value `target` in a variable, which may later hold a subclass.
  kWidened,
  // What an arithmetic operator makes of `target` and `items`.
  kArithmetic,
  kFirstLanguageOperation,
};

// Decl flags: no other file can call the function; no call can name it, though it may override.
inline constexpr uint32_t kFilePrivate = Decl::kFirstLanguageFlag;
inline constexpr uint32_t kNeverNamed = Decl::kFirstLanguageFlag << 1;
inline constexpr uint32_t kFirstLanguageFlag = Decl::kFirstLanguageFlag << 2;

// The member that holds a class's constructors, and the one that holds its companion object.
inline constexpr std::string_view kConstructor = "<init>";
inline constexpr std::string_view kCompanion = "<companion>";

// An extension is a function with one entry in Decl::bases: the type of its receiver. It is bound
// under its name with this in front, so that no plain name finds it.
inline constexpr std::string_view kExtensionMark = ".";

// The spaces of a name before a dot.
inline constexpr Spaces kQualifierSpaces = kValueSpace | kTypeSpace;

}  // namespace codelore::ingest::nominal

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_JAVA_NOMINAL_VOCABULARY_H_
