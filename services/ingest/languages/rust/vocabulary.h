// What Rust's extractor and its linking rules agree on.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_VOCABULARY_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_VOCABULARY_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/extract/facts.h"

namespace codelore::ingest::rust {

inline constexpr std::string_view kEcosystem = "cargo";

// In a type, a field, a method and an associated function or constant may share a name. Methods are
// in kFunctionSpace. A type has no macros, so its fields take their space.
inline constexpr Spaces kFieldSpace = kMacroSpace;
inline constexpr Spaces kPathSpaces = kValueSpace | kFunctionSpace;

// A Binding's flag: only its module and those inside it see the name.
inline constexpr uint16_t kPrivate = 1 << 15;

// Flags of a Decl.
inline constexpr uint32_t kImplementsTrait = Decl::kFirstLanguageFlag;
inline constexpr uint32_t kExportedMacro = Decl::kFirstLanguageFlag << 1;

// The operations of kSpecial.
enum Operation : uint16_t {
  // What `target` names; nothing if that does not exist, so that a glob may give the name instead.
  kUsed,
  // What a `use` of `target` imports: the start of its path, items[0], if that is a library; else
  // `target` if the project declares it; else items[1], the module that it is taken from.
  kImported,
  // The module around module `target`.
  kParentModule,
  // Trait `target`, with the associated types that the kNamedArgument items set.
  kWithAssociatedTypes,
  // Of the functions that path `target` may mean, the one for a first argument items[0].
  kImplementation,
  // A value of the struct or variant `target`, whose fields are the kNamedArgument items.
  kConstruct,
  // Field `name` of `target`, which matches the struct or variant items[0].
  kMatchedField,
  // Type `target`, with each `_` filled in from the value items[0].
  kFilled,
};

// Module specifiers. After kChildModule come a file's path below the module's folder, without its
// ending; after kModuleAtPath, the value of a path attribute; after kExternCrate, a crate's name.
inline constexpr std::string_view kOwnModule = "self";
inline constexpr std::string_view kSuperModule = "super";
inline constexpr std::string_view kCrateRoot = "crate";
inline constexpr std::string_view kChildModule = "mod ";
inline constexpr std::string_view kModuleAtPath = "path ";
inline constexpr std::string_view kExternCrate = "extern ";

// Properties of a source file: the specifier of each module that it declares, and of each module or
// crate whose macros it takes with #[macro_use]; and each capitalised name that it imports.
inline constexpr std::string_view kDeclaredModule = "mod";
inline constexpr std::string_view kMacroUse = "macro_use";
inline constexpr std::string_view kUsedName = "use";
// Set if a macro is called at the top level, where it may declare modules.
inline constexpr std::string_view kItemMacro = "item macro";

// Keys of published scopes: those that declare a module, by its file's name;
// those that define a macro; traits, by each of their functions; and impls, by their trait's name.
inline std::string ModuleKey(std::string_view file) { return absl::StrCat("rust mod ", file); }
inline std::string MacroKey(std::string_view name) { return absl::StrCat("rust macro ", name); }
inline std::string TraitsWithKey(std::string_view name) { return absl::StrCat("rust fn ", name); }
inline std::string ImplsKey(std::string_view trait, std::string_view type) {
  return absl::StrCat("rust impl ", trait, " for ", type);
}
// In ImplsKey, the type of an impl for a type parameter.
inline constexpr std::string_view kEveryType = "*";

// By a convention that the compiler warns about, types, variants and constants start with a capital
// letter; modules, functions and variables do not.
inline bool IsCapitalised(std::string_view name) {
  return !name.empty() && absl::ascii_isupper(name[0]);
}

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_VOCABULARY_H_
