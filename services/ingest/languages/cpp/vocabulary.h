// The names, flags and operations that the extractor writes into facts and the semantics read.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_VOCABULARY_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_VOCABULARY_H_

#include <cstdint>
#include <string_view>

#include "services/ingest/extract/facts.h"

namespace codelore::ingest::cpp {

// All but macros, which are looked up apart.
inline constexpr Spaces kOrdinarySpaces = kValueSpace | kTypeSpace | kFunctionSpace;

// What a class binds its constructors and its conversion operators as.
inline constexpr std::string_view kConstructor = "(constructor)";
inline constexpr std::string_view kConversion = "(conversion)";

// A property for each #include, in the form of Preprocessed::includes.
inline constexpr std::string_view kIncludeProperty = "include";
// The same, in a branch for a foreign platform (platforms.h).
inline constexpr std::string_view kForeignIncludeProperty = "foreign include";
// Set if such branches are most of the file.
inline constexpr std::string_view kForeignFileProperty = "foreign file";

// The prelude's types for the language's own. An array is a pointer, and a reference is what it
// refers to. kNumber is an arithmetic type that is not known more closely.
inline constexpr std::string_view kPointer = "BuiltinPointer";
inline constexpr std::string_view kVoid = "BuiltinVoid";
inline constexpr std::string_view kNumber = "BuiltinNumber";
inline constexpr std::string_view kBool = "BuiltinBool";
inline constexpr std::string_view kChar = "BuiltinChar";
inline constexpr std::string_view kInt = "BuiltinInt";
inline constexpr std::string_view kUnsigned = "BuiltinUnsigned";
inline constexpr std::string_view kLong = "BuiltinLong";
inline constexpr std::string_view kUnsignedLong = "BuiltinUnsignedLong";
inline constexpr std::string_view kFloat = "BuiltinFloat";
inline constexpr std::string_view kDouble = "BuiltinDouble";
// The prelude's function that gives a value of its type argument.
inline constexpr std::string_view kCast = "BuiltinCast";

// In Decl::flags.
// Static, or in an unnamed namespace: only a file that includes it sees it.
inline constexpr uint32_t kInternal = Decl::kFirstLanguageFlag;
// A function declared inside its class.
inline constexpr uint32_t kMethod = Decl::kFirstLanguageFlag << 1;
// A definition that meets its prototype whatever their parameters: C's, or one made by a macro.
inline constexpr uint32_t kUnchecked = Decl::kFirstLanguageFlag << 2;
inline constexpr uint32_t kExplicit = Decl::kFirstLanguageFlag << 3;
inline constexpr uint32_t kUnscopedEnum = Decl::kFirstLanguageFlag << 4;
inline constexpr uint32_t kReturnsReference = Decl::kFirstLanguageFlag << 5;
// Its last parameter is a `T&&`.
inline constexpr uint32_t kTakesRvalue = Decl::kFirstLanguageFlag << 6;
// Declared in a branch for a foreign platform.
inline constexpr uint32_t kForeign = Decl::kFirstLanguageFlag << 7;

// The operations of ExprKind::kSpecial.
enum Operation : uint16_t {
  // The namespace before a leading `::`.
  kGlobalNamespace,
  // The object in `target->x`; `*target`; `&target`.
  kArrow,
  kDereference,
  kAddress,
  // What `auto` makes of `target`; an element in a range-for; part number `name` of a pair or
  // tuple.
  kDeduced,
  kElement,
  kPart,
  // The plain name `target` when it is called with `items`.
  kCallee,
  // The constructors of type `target` for arguments `items`; the same, where a library calls them.
  kConstructors,
  kForwardedConstructors,
  // The project's function that the operator named by `target` stands for, given one or two
  // `items`;
  // and the value of that operation.
  kOperatorFunction,
  kOperatorResult,
  // The definition of prototype `target`, which is bound as `name`.
  kDefinition,
};

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_VOCABULARY_H_
