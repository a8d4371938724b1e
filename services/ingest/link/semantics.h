// What differs between languages when linking. Each language derives one stateless Semantics; the
// defaults suit most. A hook reads other files only through its Resolver.
#ifndef CODELORE_SERVICES_INGEST_LINK_SEMANTICS_H_
#define CODELORE_SERVICES_INGEST_LINK_SEMANTICS_H_

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "services/ingest/link/file.h"
#include "services/ingest/link/value.h"

namespace codelore::ingest {

class Resolver;

// An expression, with what the type parameters and receivers around it stand for.
struct ExprRef {
  const Expr* operator->() const { return &file->facts().exprs[id]; }
  Name name() const { return file->facts().name((*this)->name); }
  // Another expression of the same file, in the same environment.
  ExprRef At(ExprId other) const { return {file, other, env}; }
  ExprRef target() const { return At((*this)->target); }
  std::span<const ExprId> items() const { return file->facts().list((*this)->items); }

  const File* file = nullptr;
  ExprId id = 0;
  const Env* env = nullptr;
};

// A name that is being looked up, and the expression that asks.
struct Lookup {
  Name name;
  Spaces spaces = kAnySpace;
  ExprRef site;
};

// How well an argument suits a parameter, worst first.
enum class Fit { kNo, kCannotTell, kConverts, kPromotes, kSubtype, kExact };

struct Rules {
  enum class Overloads {
    // Only functions marked kDeclarationOnly overload; the first that fits is called.
    kFirstSignature,
    // All functions of one name overload; the one that fits best is called.
    kBestFit,
  };

  // Names this language's packages, such as "pypi". Languages that share it share namespaces.
  std::string_view ecosystem;
  // The prelude file whose names every file sees.
  std::string_view builtins;
  // The member that constructing an object runs, and the one that calling an object runs.
  std::string_view constructor;
  std::string_view call_member;
  Overloads overloads = Overloads::kFirstSignature;
  // A class's overloads are joined by those of its bases instead of hiding them.
  bool inherits_overloads = false;
  // `new T()` is a call of one of T's own constructors. Otherwise it is a call of T, and a possible
  // call of the constructor, which may be inherited.
  bool calls_name_constructor = false;
  // Members are found at the shallowest depth, and a base is never an implemented interface.
  bool embeds_bases = false;
  // DeclKind::kExtension is in use.
  bool has_extensions = false;
  // What a library function returns is a library's own type, and never one of the project.
  bool library_results_are_external = false;
  // A function is generic in every type parameter that its signature names.
  bool implicit_type_parameters = false;
  // A lambda may stand for any interface with one abstract method.
  bool functional_interfaces = false;
};

class Semantics {
 public:
  explicit Semantics(const Rules& rules) : rules_(rules) {}
  virtual ~Semantics() = default;

  const Rules& rules() const { return rules_; }

  // Files. These may read nothing but their arguments.

  virtual bool IsTestFile(std::string_view path) const;
  // Shared scopes and extensions meet only within one root. Default: one for the ecosystem.
  virtual uint64_t RootNamespace(std::string_view path, const FileFacts& facts) const;
  // Keys under which Project::Providers finds the file, for its path alone.
  virtual std::vector<uint64_t> KeysOfPath(std::string_view path) const;

  // Modules.

  // What a kModule expression means: a module, a namespace or a declaration; External(package) if
  // it is outside the project; unknown if it should be inside and is not.
  virtual ValuePtr ResolveModule(Resolver& resolver, const File& from,
                                 std::string_view specifier) const;
  // The files that importing `value` makes an edge to. Default: the one that declares it.
  virtual std::vector<const File*> ImportedFiles(Resolver& resolver, ValuePtr value) const;
  // Whether a wildcard binding of `source` brings in the name. Default: yes.
  virtual bool WildcardExposes(Resolver& resolver, ValuePtr source, const Lookup& lookup) const;
  // Drops the shared scopes and extensions that the asking file cannot see.
  virtual void FilterProviders(Resolver& resolver, const Lookup& lookup,
                               std::vector<ScopeRef>& providers) const;

  // Names.

  // A name that no scope binds. Default: Library(), or else external.
  virtual Meaning Global(Resolver& resolver, const Lookup& lookup) const;
  // A kLibrary expression. Default: a name of Rules::builtins.
  virtual Meaning Library(Resolver& resolver, const Lookup& lookup) const;
  // A member that `object`, which is no union, does not have. Finding nothing makes it external
  // where the object or one of its bases is, and else unresolved.
  virtual Meaning MissingMember(Resolver& resolver, ValuePtr object, const Lookup& lookup) const;
  // Several bindings of one name. Default: functions become overloads as the rules say.
  virtual void Merge(Resolver& resolver, const Lookup& lookup, Candidates& candidates) const;
  virtual Meaning Special(Resolver& resolver, ExprRef expr) const;

  // Calls and types.

  // What a call of a library's function or class gives. Null leaves it to the prelude's signature,
  // or for an external callee to Rules::library_results_are_external.
  virtual ValuePtr LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef call) const;
  // The language's own conversions. Nothing leaves it to inheritance.
  virtual std::optional<Fit> FitOf(Resolver& resolver, ValuePtr argument, ValuePtr parameter) const;
  // Instances of the interfaces that a type satisfies without saying so.
  virtual Values ImplicitInterfaces(Resolver& resolver, ValuePtr instance) const;

 private:
  const Rules rules_;
};

// For Language::semantics: the one instance of T.
template <typename T>
const Semantics& SharedSemantics() {
  static const T& semantics = *new T;
  return semantics;
}

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_SEMANTICS_H_
