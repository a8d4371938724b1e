#include "services/ingest/languages/java/nominal/conversions.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "services/ingest/link/arguments.h"

namespace codelore::ingest::nominal {
namespace {

// A number or truth value. The table's order is that of widening.
struct Scalar {
  // Java's two types for it, and the one type of Kotlin and of C#.
  std::string_view primitive;
  std::string_view box;
  std::string_view kotlin;
  std::string_view csharp;
};

constexpr Scalar kScalars[] = {
    {"$boolean", "Boolean", "Boolean", "Boolean"}, {"$byte", "Byte", "Byte", "Byte"},
    {"$short", "Short", "Short", "Int16"},         {"$char", "Character", "Char", "Char"},
    {"$int", "Integer", "Int", "Int32"},           {"$long", "Long", "Long", "Int64"},
    {"$float", "Float", "Float", "Single"},        {"$double", "Double", "Double", "Double"}};
constexpr const Scalar* kBoolean = &kScalars[0];
constexpr const Scalar* kChar = &kScalars[3];
constexpr const Scalar* kInt = &kScalars[4];

// Library classes that nothing extends, besides the scalars.
constexpr std::string_view kFinalClasses[] = {"$Array", "Array", "Class", "String"};

// Inferred types can double with each line. One with more parts than this is not searched.
constexpr int kMaxTypeParts = 64;

bool IsLibraryInstance(ValuePtr value) {
  return value->Is(ValueKind::kInstance) && value->decl.file->is_prelude();
}

const Scalar* ScalarOf(ValuePtr value) {
  if (!IsLibraryInstance(value)) return nullptr;
  const std::string_view name = value->decl.name().text;
  for (const Scalar& scalar : kScalars) {
    if (name == scalar.primitive || name == scalar.box || name == scalar.kotlin ||
        name == scalar.csharp) {
      return &scalar;
    }
  }
  return nullptr;
}

bool IsPrimitive(ValuePtr value) {
  const Scalar* scalar = ScalarOf(value);
  return scalar != nullptr && value->decl.name().text == scalar->primitive;
}

bool IsBox(ValuePtr scalar) {
  return !IsPrimitive(scalar) && scalar->decl.file->path().starts_with("java/");
}

Fit ConvertScalars(ValuePtr argument, ValuePtr parameter) {
  const Scalar* from = ScalarOf(argument);
  const Scalar* to = ScalarOf(parameter);
  const bool changes_form = IsBox(argument) != IsBox(parameter);
  if (from == to) return changes_form ? Fit::kConverts : Fit::kExact;
  if (from > to || from == kBoolean || to == kChar || IsBox(parameter)) return Fit::kNo;
  return changes_form ? Fit::kConverts : Fit::kPromotes;
}

// Java's and Kotlin's preludes each declare the types that they share.
bool IsSameType(ValuePtr left, ValuePtr right) {
  if (IsLibraryInstance(left) && IsLibraryInstance(right) && left->decl.file != right->decl.file) {
    return left->decl.name().hash == right->decl.name().hash;
  }
  return left->kind == right->kind && left->decl == right->decl &&
         (left->decl || (!left->text.empty() && left->text == right->text));
}

// They go by different names, as MutableList and List do.
bool AreCollectionsOfTwoLanguages(ValuePtr left, ValuePtr right) {
  return IsLibraryInstance(left) && IsLibraryInstance(right) &&
         left->decl.file != right->decl.file && !left->items.empty() && !right->items.empty();
}

bool MayCarry(ValuePtr value, int& parts_left) {
  if (--parts_left < 0) return true;
  switch (value->kind) {
    case ValueKind::kNull:
    case ValueKind::kNamespace:
      return false;
    case ValueKind::kType:
    case ValueKind::kInstance:
      if (!value->decl.file->is_prelude()) return true;
      // A generic type whose arguments were not worked out may hold anything.
      if (value->Is(ValueKind::kInstance) &&
          value->items.size() < value->decl->type_parameters.size) {
        return true;
      }
      [[fallthrough]];
    case ValueKind::kExternal:
    case ValueKind::kUnion:
      return absl::c_any_of(value->items,
                            [&](ValuePtr item) { return MayCarry(item, parts_left); });
    default:
      return true;
  }
}

class Converter {
 public:
  explicit Converter(Resolver& resolver) : resolver_(resolver) {}

  std::optional<Fit> Convert(ValuePtr argument, ValuePtr parameter) {
    if (argument->Is(ValueKind::kUnion) || parameter->Is(ValueKind::kUnion)) return std::nullopt;
    if (argument->Is(ValueKind::kNull)) return IsPrimitive(parameter) ? Fit::kNo : Fit::kConverts;
    if (!argument->is_known() || !parameter->is_known()) return Fit::kCannotTell;
    if (parameter->Is(ValueKind::kParameter)) return ToTypeParameter(argument, parameter);
    switch (argument->kind) {
      case ValueKind::kParameter:
        return std::min(Fit::kSubtype, FitOf(resolver_.Bound(argument), parameter));
      case ValueKind::kFunction:
      case ValueKind::kOverloads:
        return FromFunction(argument, parameter);
      case ValueKind::kExternal:
        return FromExternal(argument, parameter);
      case ValueKind::kInstance:
        return FromInstance(argument, parameter);
      default:
        return Fit::kCannotTell;
    }
  }

 private:
  ExprRef Site() { return {&resolver_.project().linked()}; }
  Fit FitOf(ValuePtr argument, ValuePtr parameter) {
    return resolver_.FitOf(argument, parameter, Site());
  }

  Fit ToTypeParameter(ValuePtr argument, ValuePtr parameter) {
    if (argument == parameter) return Fit::kExact;
    const ValuePtr bound = resolver_.Bound(parameter);
    if (!IsRootClass(bound)) return std::min(Fit::kSubtype, FitOf(argument, bound));
    if (IsPrimitive(argument)) return Fit::kConverts;
    return FitOf(argument, bound) == Fit::kCannotTell ? Fit::kCannotTell : Fit::kSubtype;
  }

  Fit FromFunction(ValuePtr argument, ValuePtr parameter) {
    const ValuePtr expected = resolver_.Callable(parameter, Site());
    if (expected == nullptr) {
      const bool may_be_functional =
          !parameter->Is(ValueKind::kInstance) || IsRootClass(parameter) ||
          (parameter->decl->kind == DeclKind::kInterface && HasUnseenMembers(resolver_, parameter));
      return may_be_functional ? Fit::kCannotTell : Fit::kNo;
    }
    // A method reference may take its receiver from the parameters, so only lambdas are counted.
    if (!argument->Is(ValueKind::kFunction) || argument->decl->name != 0) return Fit::kSubtype;
    const uint32_t offered = Functions(expected)[0]->decl->parameters.size;
    const uint32_t declared = argument->decl->parameters.size;
    const bool may_drop_one = declared == 1 && ParameterAt(argument, 0)->number ==
                                                   static_cast<uint16_t>(ParameterKind::kOptional);
    return offered == declared || (offered == 0 && may_drop_one) ? Fit::kSubtype : Fit::kNo;
  }

  // Without a name, it is some library's value of a type that is not known.
  static Fit FromExternal(ValuePtr argument, ValuePtr parameter) {
    if (IsSameType(argument, parameter)) return Fit::kExact;
    if (!parameter->Is(ValueKind::kInstance)) return Fit::kCannotTell;
    if (!IsLibraryInstance(parameter)) return Fit::kNo;
    const bool is_final = ScalarOf(parameter) != nullptr ||
                          absl::c_linear_search(kFinalClasses, parameter->decl.name().text);
    return is_final && !argument->text.empty() ? Fit::kNo : Fit::kCannotTell;
  }

  Fit FromInstance(ValuePtr argument, ValuePtr parameter) {
    if (const Scalar* scalar = ScalarOf(argument)) {
      if (ScalarOf(parameter) != nullptr) return ConvertScalars(argument, parameter);
      if (IsPrimitive(argument)) {
        argument = resolver_.LibraryValue({argument->decl.file}, scalar->box);
      } else if (IsBox(argument)) {
        return ByInheritance(argument, parameter);
      }
      return std::min(Fit::kConverts, ByInheritance(argument, parameter));
    }
    if (parameter->Is(ValueKind::kFunction)) return Fit::kNo;
    if (!parameter->Is(ValueKind::kInstance) && !parameter->Is(ValueKind::kExternal)) {
      return Fit::kCannotTell;
    }
    return ByInheritance(argument, parameter);
  }

  Fit ByInheritance(ValuePtr argument, ValuePtr parameter) {
    if (IsRootClass(argument) && IsRootClass(parameter)) return Fit::kExact;
    bool has_unknown_base = false;
    bool has_unlisted_base = false;
    for (const ValuePtr base : resolver_.Lineage(argument)) {
      if (IsSameType(base, parameter) && !IsRootClass(parameter)) {
        return std::min(base->decl == argument->decl ? Fit::kExact : Fit::kSubtype,
                        OfTypeArguments(base, parameter));
      }
      has_unknown_base |= !base->is_known();
      has_unlisted_base |= base->Is(ValueKind::kExternal);
    }
    // The root class must not beat a library's type that may suit as well.
    if (IsRootClass(parameter)) return has_unlisted_base ? Fit::kCannotTell : Fit::kPromotes;
    if (has_unknown_base || AreCollectionsOfTwoLanguages(argument, parameter)) {
      return Fit::kCannotTell;
    }
    return has_unlisted_base ? FromExternal(resolver_.values().External("?"), parameter) : Fit::kNo;
  }

  // Variance is not recorded, so type arguments conflict only if neither suits the other.
  Fit OfTypeArguments(ValuePtr argument, ValuePtr parameter) {
    Fit fit = Fit::kExact;
    for (size_t i = 0; i < std::min(argument->items.size(), parameter->items.size()); ++i) {
      const ValuePtr given = argument->items[i];
      const ValuePtr wanted = parameter->items[i];
      if (given == wanted || IsSameType(given, wanted)) continue;
      const bool has_primitive = IsPrimitive(given) || IsPrimitive(wanted);
      if (has_primitive && argument->IsLibrary("$Array") && given->is_known() &&
          wanted->is_known()) {
        return Fit::kNo;
      }
      fit = Fit::kSubtype;
      if (given->Is(ValueKind::kParameter) || wanted->Is(ValueKind::kParameter)) continue;
      if (FitOf(given, wanted) == Fit::kNo && FitOf(wanted, given) == Fit::kNo) return Fit::kNo;
    }
    return fit;
  }

  Resolver& resolver_;
};

}  // namespace

std::optional<Fit> Convert(Resolver& resolver, ValuePtr argument, ValuePtr parameter) {
  return Converter(resolver).Convert(argument, parameter);
}

ValuePtr Arithmetic(Resolver& resolver, ValuePtr left, ValuePtr right, ExprRef site) {
  if (left->IsLibrary("String")) return left;
  if (right->IsLibrary("String")) return right;
  if (ScalarOf(left) == nullptr || ScalarOf(right) == nullptr) return resolver.values().unknown();
  const Scalar* wider = std::max(ScalarOf(left), ScalarOf(right));
  if (wider != kBoolean) wider = std::max(wider, kInt);
  for (const std::string_view name : {wider->primitive, wider->kotlin, wider->csharp}) {
    const ValuePtr number = resolver.LibraryValue(site, name);
    if (number->Is(ValueKind::kInstance)) return number;
  }
  return resolver.values().unknown();
}

bool IsRootClass(ValuePtr value) { return value->IsLibrary("Object") || value->IsLibrary("Any"); }

bool HasUnseenMembers(Resolver& resolver, ValuePtr object) {
  if (object->Is(ValueKind::kSuper)) object = object->items[0];
  object = resolver.Instantiate(object);
  if (object->Is(ValueKind::kParameter)) object = resolver.Bound(object);
  return absl::c_any_of(resolver.Lineage(object), [](ValuePtr base) {
    return base->Is(ValueKind::kExternal) || (IsLibraryInstance(base) && !IsRootClass(base));
  });
}

bool MayCarryProjectType(ValuePtr value) {
  int parts_left = kMaxTypeParts;
  return MayCarry(value, parts_left);
}

}  // namespace codelore::ingest::nominal
