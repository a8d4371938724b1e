// What the linker knows an expression to be. Values are interned, so equal values are one pointer.
// Never order by that pointer: results must be the same in every run.
#ifndef CODELORE_SERVICES_INGEST_LINK_VALUE_H_
#define CODELORE_SERVICES_INGEST_LINK_VALUE_H_

#include <cstdint>
#include <memory_resource>
#include <string_view>
#include <tuple>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "absl/container/inlined_vector.h"
#include "absl/types/span.h"
#include "services/ingest/link/file.h"

namespace codelore::ingest {

struct Value;
using ValuePtr = const Value*;
using Values = absl::InlinedVector<ValuePtr, 4>;
using ValueSpan = absl::Span<const ValuePtr>;

// What type parameters stand for, and, under a type's or extension's own key, its receiver. Null
// is the empty environment.
struct Env {
  DeclRef key;
  ValuePtr value = nullptr;
  const Env* outer = nullptr;
};

// Null if `key` is not bound.
ValuePtr BoundIn(const Env* env, DeclRef key);

enum class ValueKind : uint8_t {
  kUnknown,
  // Has no members, and is passed over in a union.
  kNull,
  // Belongs to a dependency or the standard library. `text` is its name, or its package's.
  kExternal,
  // Came out of a library call, so it may be anything, but nothing is guessed about it.
  kOpaque,
  // The file `decl.file`, or the module `decl` inside it.
  kModule,
  // The shared namespace `space` under `root`. `text` is for the language's own use.
  kNamespace,
  // The class, interface, alias or type parameter `decl` itself; `items` are type arguments.
  kType,
  // A value of the class, interface or object `decl`; `items` are type arguments, and `text` is
  // set for a literal.
  kInstance,
  // A value of the type parameter `decl`, which nothing has bound.
  kParameter,
  // The receiver items[0], without the members of `decl`.
  kSuper,
  // A type whose values are items[0].
  kTypeOf,
  kFunction,
  // Functions that a call picks from.
  kOverloads,
  kTuple,
  kUnion,
  kIntersection,
};

struct Value {
  bool Is(ValueKind other) const { return kind == other; }
  // Whether anything is known of it.
  bool is_known() const { return kind > ValueKind::kNull && kind != ValueKind::kOpaque; }
  // Whether it is the prelude's type `name`, or a value of it.
  bool IsLibrary(std::string_view name) const {
    return decl && decl.file->is_prelude() && decl.name().text == name;
  }

  ValueKind kind = ValueKind::kUnknown;
  // It is exactly this class or an instance of it, and of no subclass.
  bool is_exact = false;
  // Derived: a type parameter may occur in it.
  bool is_generic = false;
  DeclRef decl;
  // What the declaration's surroundings had bound.
  const Env* env = nullptr;
  ValueSpan items;
  std::string_view text;
  uint64_t root = 0;
  uint64_t space = 0;
};

// The members of a union, or else the value itself. The span may point at `value`.
inline ValueSpan Alternatives(const ValuePtr& value) {
  return value->Is(ValueKind::kUnion) ? value->items : ValueSpan(&value, 1);
}

// One thing that a name may stand for.
struct Candidate {
  ValuePtr value = nullptr;
  // The variable or getter that holds the value, if the name is one.
  DeclRef holder;
  // For a member of an object that may be of a subtype: the object's static type.
  DeclRef receiver;
  // The holder is just another name for its value, so a call through it is a call of the value.
  bool is_alias = false;
};
using Candidates = absl::InlinedVector<Candidate, 2>;

// All that an expression may stand for. It is false if the name does not exist.
struct Meaning {
  explicit operator bool() const { return !candidates.empty(); }

  absl::Span<const Candidate> candidates;
  // The union of the candidates' values. Never null in what a Resolver returns for an expression.
  ValuePtr value = nullptr;
};

// Makes values, and owns them until it is destroyed. For one thread.
class ValueArena {
 public:
  ValueArena();

  ValuePtr unknown() const { return unknown_; }
  ValuePtr null() const { return null_; }
  ValuePtr opaque() const { return opaque_; }

  // Copies `items` and `text`.
  ValuePtr Make(const Value& value);
  ValuePtr External(std::string_view name = {});
  ValuePtr Module(const File& file);
  ValuePtr Namespace(uint64_t root, uint64_t space, std::string_view text = {});
  // Flattens, and drops repeats and null. Nothing gives null; too much gives unknown.
  ValuePtr Union(ValueSpan alternatives);
  ValuePtr WithItems(ValuePtr value, ValueSpan items);
  // Forgets exactness and a literal's text.
  ValuePtr Widen(ValuePtr value);
  const Env* Bind(const Env* outer, DeclRef key, ValuePtr value);

  // Drops repeats.
  Meaning MeaningOf(absl::Span<const Candidate> candidates);
  Meaning MeaningOf(ValuePtr value) { return MeaningOf({Candidate{.value = value}}); }

  template <typename T>
  absl::Span<const T> Keep(absl::Span<const T> items) {
    if (items.empty()) return {};
    T* kept = std::pmr::polymorphic_allocator<T>(&memory_).allocate(items.size());
    std::uninitialized_copy(items.begin(), items.end(), kept);
    return {kept, items.size()};
  }

 private:
  struct SameValue {
    size_t operator()(ValuePtr value) const;
    bool operator()(ValuePtr left, ValuePtr right) const;
  };

  std::pmr::monotonic_buffer_resource memory_;
  absl::flat_hash_set<ValuePtr, SameValue, SameValue> values_;
  absl::flat_hash_map<std::tuple<const Env*, DeclRef, ValuePtr>, const Env*> envs_;
  ValuePtr unknown_;
  ValuePtr null_;
  ValuePtr opaque_;
};

}  // namespace codelore::ingest

#endif  // CODELORE_SERVICES_INGEST_LINK_VALUE_H_
