// What the extractor writes into facts for the language's Semantics to read.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_VOCABULARY_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_VOCABULARY_H_

#include <cstdint>
#include <string_view>

#include "services/ingest/extract/facts.h"

namespace codelore::ingest::typescript {

// One name may be a value, a type and a namespace at once. Members have a space of their own, so
// that plain names pass over them and a function's scope can also hold its properties.
inline constexpr Spaces kMemberSpace = kFunctionSpace;
inline constexpr Spaces kNamespaceSpace = kMacroSpace;
// What `object.name` finds: a member, or a value of a module.
inline constexpr Spaces kPropertySpaces = kValueSpace | kMemberSpace;

// Members that no code can name: call and construct signatures, and an index signature.
inline constexpr std::string_view kCallMember = "()";
inline constexpr std::string_view kIndexMember = "[]";
// In a type guard's scope: the type that it proves of its first argument.
inline constexpr std::string_view kProvenType = "is type";
// In a function's scope: the type of its `this` parameter.
inline constexpr std::string_view kReceiverType = "this type";
// Among a module's exports: what `module.exports =` or `export =` assigns.
inline constexpr std::string_view kWholeExport = "export=";

// Fields of the prelude: what awaiting a value gives, and what iterating over it does.
inline constexpr std::string_view kAwaitedMember = "$awaited";
inline constexpr std::string_view kElementMember = "$element";

// A specifier may start with one of these. After kComputedPrefix comes the part of a relative path
// that is written out.
inline constexpr std::string_view kRequirePrefix = "require ";
inline constexpr std::string_view kComputedPrefix = "computed ";
inline constexpr std::string_view kOwnModule = "own module";

// Before a name, makes the key that a global is published under.
inline constexpr std::string_view kGlobalKey = "npm global ";
// A property of each file that imports or exports anything.
inline constexpr std::string_view kIsModule = "module";

// The operations of kSpecial expressions.
enum Operation : uint16_t {
  // The types `any` and `unknown`.
  kAny,
  // What require() gives for module `target`.
  kRequired,
  // target[items[0]]
  kIndexed,
  // What iterating over `target` gives.
  kElement,
  // What `new target()` gives.
  kConstructed,
  // The type that `target` names in a comment, where a constructor function names its instances.
  kNamedType,
  // `target`, or anything else of its type.
  kWidened,
  // Variable `target`, proven to be like the value items[0].
  kNarrowed,
  // Variable `target`, for which the function items[0] has returned true.
  kGuarded,
  // What the surroundings of the lambda or object literal `target` expect; and expect it to return.
  kContext,
  kContextResult,
  // The `this` that the surroundings of function `target` declare for it.
  kContextReceiver,
  // The callee `target`, with the type arguments that make it return the type items[0].
  kReturning,
  // `target` is a call of a member named call, apply or bind.
  kInvoked,
  // target extends items[0] ? items[1] : items[2]. Further items are its `infer` parameters.
  kConditional,
};

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_VOCABULARY_H_
