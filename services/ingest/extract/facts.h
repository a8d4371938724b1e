// What one file says, in terms that all languages share: scopes, the names bound in them,
// declarations, and expressions reduced to the shape that decides what a name means. Facts do not
// know the file's path or any other file.
//
// Types and values share one expression language. `Foo` denotes the class; kInstance turns that
// into a value of the class. Iteration, indexing and the like have no kinds of their own: an
// extractor spells them as members of the language's prelude (language.h).
//
// In every array but `lists`, `uses` and those after it, index 0 stands for "none".
#ifndef CODELORE_SERVICES_INGEST_EXTRACT_FACTS_H_
#define CODELORE_SERVICES_INGEST_EXTRACT_FACTS_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lib/hash/hash.h"

namespace codelore::ingest {

using NameId = uint32_t;
using ScopeId = uint32_t;
using DeclId = uint32_t;
using ExprId = uint32_t;
using SymbolIndex = uint32_t;

inline constexpr ScopeId kFileScope = 1;

// A run of elements in one of FileFacts' arrays.
struct Range {
  uint32_t begin = 0;
  uint32_t size = 0;
};

// A name that can be compared across files.
struct Name {
  Name() = default;
  explicit Name(std::string_view text) : text(text), hash(Hash64(text)) {}
  Name(std::string_view text, uint64_t hash) : text(text), hash(hash) {}

  std::string_view text;
  uint64_t hash = 0;
};

// A binding of this name brings in every member of its value: `from m import *`.
inline constexpr std::string_view kWildcard = "*";

// Some languages let a type, a variable and a function share a name. A look-up finds the bindings
// whose spaces overlap its own.
using Spaces = uint8_t;
inline constexpr Spaces kValueSpace = 1;
inline constexpr Spaces kTypeSpace = 2;
inline constexpr Spaces kFunctionSpace = 4;
inline constexpr Spaces kMacroSpace = 8;
inline constexpr Spaces kAnySpace = 15;

struct Scope {
  enum Flag : uint32_t {
    // A name bound anywhere in the scope hides outer ones, also before its first binding.
    kHoistsNames = 1 << 0,
    // A function inside sees bindings that come after it.
    kLateBinding = 1 << 1,
    // Plain names in nested functions and classes skip this scope, as in a Python class.
    kHiddenFromNested = 1 << 2,
    // Plain names never find its bindings, as in a JavaScript class.
    kMembersOnly = 1 << 3,
    // A plain name may be any member of the owner, inherited ones too, as in a Java class.
    kImplicitMembers = 1 << 4,
    // One part of a namespace or open class that other files add to; see `space`.
    kShared = 1 << 5,
    // Derived: it binds kWildcard; it is, or is inside, a function or type.
    kHasWildcard = 1 << 6,
    kNested = 1 << 7,
  };

  // Identifies the scope across edits.
  uint64_t key = 0;
  // For a shared scope, NamespaceKey() of its dotted name.
  uint64_t space = 0;
  ScopeId parent = 0;
  // The declaration whose body or parameters it holds.
  DeclId owner = 0;
  uint32_t flags = 0;
  // In FileFacts::bindings, sorted by the name's hash and then by position.
  Range bindings;
  uint32_t unused = 0;
};

struct Binding {
  enum Flag : uint16_t {
    // Adds to the earlier bindings of its name instead of replacing them, as overloads do.
    kJoins = 1 << 0,
    // Holds only until its conditional region ends, as after `if isinstance(x, T)`.
    kNarrows = 1 << 1,
    // A member of only the type, or of only its instances.
    kStaticOnly = 1 << 2,
    kInstanceOnly = 1 << 3,
    // Derived: a later binding always replaces it, so nobody outside the scope sees it.
    kSuperseded = 1 << 4,
  };

  NameId name = 0;
  ScopeId scope = 0;
  // The variable's declaration if it is a node of the graph. Without one, a use of the name is a
  // use of whatever `value` names, as for imports and locals.
  DeclId variable = 0;
  // The declared type. It wins over the value.
  ExprId type = 0;
  ExprId value = 0;
  uint16_t flags = 0;
  uint16_t spaces = kAnySpace;
};

enum class DeclKind : uint32_t {
  kNone,
  // Also a lambda, and a function type.
  kFunction,
  // Anything whose name is a type with members.
  kClass,
  kInterface,
  // Denotes its own only instance: an object literal, a type literal, a singleton.
  kObject,
  // A module written inside the file. Its members are the bindings of its scope.
  kModule,
  // Adds members and bases to `type`, which may be declared in another file: a Rust impl, the
  // receiver of a Go method. Its name is that type's simple name.
  kExtension,
  kAlias,
  kTypeParameter,
  kVariable,
};

struct Decl {
  enum Flag : uint32_t {
    // Reading the member calls it.
    kGetter = 1 << 0,
    // A call to it is never dispatched at run time.
    kNotVirtual = 1 << 1,
    // A prototype or overload signature. A call that picks it goes on to the definition with the
    // same overload_key, if there is one.
    kDeclarationOnly = 1 << 2,
    // Callers see only its overload signatures.
    kBehindSignatures = 1 << 3,
    // This bit and those above it are for a language's own use.
    kFirstLanguageFlag = 1 << 16,
  };

  // Identifies the declaration across edits.
  uint64_t key = 0;
  DeclKind kind = DeclKind::kNone;
  uint32_t flags = 0;
  NameId name = 0;
  // The scope that it is written in, and the one that it opens.
  ScopeId parent = 0;
  ScopeId scope = 0;
  SymbolIndex symbol = 0;
  // A function's declared result, an alias's or extension's target, a type parameter's bound.
  ExprId type = 0;
  // What a function's body returns; a type parameter's default.
  ExprId value = 0;
  // A value of the type that its surroundings expect, which types a lambda's parameters.
  ExprId context = 0;
  // The parameter types in a normal form, where overloads must be told apart.
  NameId overload_key = 0;
  // In FileFacts::lists. Parameters are kParameter expressions, without the receiver.
  Range parameters;
  Range type_parameters;
  Range bases;
};

enum class ExprKind : uint8_t {
  kUnknown,
  // Nothing that has members: null, void, never.
  kNull,
  // `name`, written in scope `target`. `items` are the bindings in this file that reach it.
  kName,
  // `name` in the language's prelude, whatever the file calls so.
  kLibrary,
  // The module that the specifier `name` imports.
  kModule,
  // What declaration `target` denotes.
  kDecl,
  // The receiver inside type or extension `target`; and the same, seen as its base.
  kSelf,
  kSuper,
  // Parameter number `number` of lambda `target`, as its context types it.
  kContextParameter,

  // From here on `target` is an expression, and `items` are expressions in FileFacts::lists.
  // target.name
  kMember,
  // target(items), and: new target(items)
  kCall,
  kNew,
  // target<items>
  kApply,
  // A value of type `target`.
  kInstance,
  // The type of value `target`, for use inside a type.
  kTypeOf,
  // The class of value `target`, as a value.
  kClassOf,
  // Value `target`, whose text is `name`.
  kLiteral,
  // Any of, all of, or a sequence of `items`, which are all types or all values.
  kUnion,
  kIntersection,
  kTuple,
  // Element `number` of `target` if that is a tuple; else items[0], if given.
  kItem,
  // target.name if there is such a member, called if it is a function; else `target` itself.
  kUnwrap,
  // The first of `items` that is known.
  kFirstKnown,
  // A value of the type that call `target` expects for argument `number`.
  kExpected,
  // In a call's items: `target`, passed as `name`; `target`, spread over any number of arguments.
  kNamedArgument,
  kSpread,
  // In Decl::parameters: `name`, of type `target`. `number` is a ParameterKind.
  kParameter,
  // Whatever the language's Semantics::Special makes of operation `number`.
  kSpecial,
};

// The type of a variadic parameter is that of one argument.
enum class ParameterKind : uint16_t { kRequired, kOptional, kVariadic };

// Its operands come before it in FileFacts::exprs.
struct Expr {
  ExprKind kind = ExprKind::kUnknown;
  Spaces spaces = kAnySpace;
  uint16_t number = 0;
  NameId name = 0;
  uint32_t target = 0;
  Range items;
};

enum class UseKind : uint32_t {
  // A name in a type, before a dot, or on the left of an assignment.
  kMention,
  // A name read as a value. A function read so may be called later.
  kValue,
  // `expr` is the kCall or kNew.
  kCall,
  // `expr` is a module, or something in the module that is imported.
  kImport,
  // The same, but it counts only if `expr` is a module: `from package import name`.
  kImportIfModule,
};

// A place in the text that may become an edge.
struct Use {
  UseKind kind = UseKind::kMention;
  ExprId expr = 0;
  // The function around a call, or the symbol around any other use; 0 is the file.
  SymbolIndex owner = 0;
  SymbolIndex function = 0;
  uint32_t line = 0;
  uint32_t column = 0;
};

enum class SymbolKind : uint32_t { kFunction, kClass, kInterface, kVariable, kType, kComponent };

// A node of the graph. Ranges are in FileFacts::prose; lists there have a line for each element.
struct Symbol {
  enum Flag : uint32_t {
    kExported = 1 << 0,
    kAsync = 1 << 1,
    kAbstract = 1 << 2,
    kTest = 1 << 3,
    // Derived: declared in a type, object or extension.
    kMember = 1 << 4,
  };

  // With the path, this makes the symbol's id.
  uint64_t key = 0;
  uint64_t content_hash = 0;
  SymbolKind kind = SymbolKind::kFunction;
  uint32_t flags = 0;
  DeclId decl = 0;
  SymbolIndex parent = 0;
  uint32_t start_line = 0;
  uint32_t end_line = 0;
  uint32_t complexity = 0;
  NameId name = 0;
  Range qualified_name;
  Range signature;
  Range docstring;
  Range parameters;
  Range return_type;
  Range decorators;
};

// Lets other files find a scope of this one by a key.
struct Publication {
  uint64_t key = 0;
  ScopeId scope = 0;
  // 1 if the key holds only within the file's root namespace (Semantics::RootNamespace).
  uint32_t is_rooted = 0;
};

// Something that module rules read, such as "baseUrl" in a tsconfig.json. Keys may repeat.
struct Property {
  NameId key = 0;
  NameId value = 0;
};

// A package that a manifest declares or a lock file pins.
struct Dependency {
  NameId ecosystem = 0;
  NameId name = 0;
  NameId declared_version = 0;
  NameId locked_version = 0;
  // 0 unless the file declares it.
  uint32_t line = 0;
};

struct FileFacts {
  Name name(NameId id) const {
    return {std::string_view(name_text).substr(names[id].begin, names[id].size), name_hashes[id]};
  }
  std::string_view text(Range range) const {
    return std::string_view(prose).substr(range.begin, range.size);
  }
  std::span<const ExprId> list(Range range) const {
    return std::span(lists).subspan(range.begin, range.size);
  }
  // All bindings of one name in one scope, in the order of the text.
  std::span<const Binding> BindingsOf(ScopeId scope, uint64_t name_hash) const;

  std::string name_text;
  std::string prose;
  std::vector<Range> names;
  std::vector<uint64_t> name_hashes;

  std::vector<Scope> scopes;
  std::vector<Binding> bindings;
  std::vector<Decl> decls;
  std::vector<Expr> exprs;
  // In the order of the text. Symbol 0 is the file, and has only a docstring.
  std::vector<Symbol> symbols;
  std::vector<ExprId> lists;

  std::vector<Use> uses;
  // Sorted by key.
  std::vector<Publication> publications;
  // NamespaceKey() of every shared namespace that the file adds to, and of those around them.
  std::vector<uint64_t> namespaces;
  std::vector<Property> properties;
  std::vector<Dependency> dependencies;
  std::vector<NameId> warnings;
  // The scope whose bindings other files can import.
  ScopeId exports = kFileScope;
};

// The key of a dotted name such as "java.util" inside `outer`. The root namespace is 0.
uint64_t NamespaceKey(std::string_view dotted_name, uint64_t outer = 0);

// The keys of rooted publications. A name in a shared scope:
inline uint64_t SharedNameKey(uint64_t space, uint64_t name) { return MixHashes(space, name); }
// A part of an open class that has bases:
inline uint64_t SharedBasesKey(uint64_t space) { return MixHashes(space, 1); }
// An extension, by the simple name of its type and by kAnyMember, kAnyBase or a member's name:
inline constexpr uint64_t kAnyMember = 0;
inline constexpr uint64_t kAnyBase = 1;
inline uint64_t ExtensionKey(uint64_t type, uint64_t member) {
  return MixHashes(MixHashes(2, type), member);
}

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_EXTRACT_FACTS_H_
