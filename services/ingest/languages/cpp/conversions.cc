#include "services/ingest/languages/cpp/conversions.h"

#include "absl/algorithm/container.h"
#include "services/ingest/languages/cpp/vocabulary.h"
#include "services/ingest/link/arguments.h"

namespace codelore::ingest::cpp {
namespace {

bool IsInstance(ValuePtr value) { return value->Is(ValueKind::kInstance); }

bool IsUnscopedEnum(ValuePtr value) {
  return IsInstance(value) && (value->decl->flags & kUnscopedEnum);
}

// kExact, kNo, or kCannotTell if a part of either is not known.
Fit Compare(ValuePtr left, ValuePtr right) {
  if (right->Is(ValueKind::kParameter)) return Fit::kExact;
  if (left->Is(ValueKind::kExternal) && right->Is(ValueKind::kExternal)) {
    return !left->text.empty() && left->text == right->text ? Fit::kExact : Fit::kCannotTell;
  }
  if (!IsInstance(left) || !IsInstance(right)) return Fit::kCannotTell;
  if (left->decl != right->decl) return Fit::kNo;
  Fit fit = Fit::kExact;
  for (size_t i = 0; i < std::min(left->items.size(), right->items.size()); ++i) {
    fit = std::min(fit, Compare(left->items[i], right->items[i]));
  }
  return fit;
}

Fit RankAsBase(Resolver& resolver, ValuePtr object, ValuePtr wanted) {
  const Fit same = Compare(object, wanted);
  if (same != Fit::kNo) return same;
  const ValuePtr base = resolver.AsBase(object, wanted->decl);
  if (base != nullptr && Compare(base, wanted) != Fit::kNo) return Fit::kPromotes;
  const bool has_unknown_base =
      absl::c_linear_search(resolver.Lineage(object), resolver.values().unknown());
  return has_unknown_base ? Fit::kCannotTell : Fit::kNo;
}

Fit RankAsNumber(ValuePtr argument, ValuePtr parameter) {
  if (Pointee(argument) != nullptr) return parameter->IsLibrary(kBool) ? Fit::kConverts : Fit::kNo;
  if (!IsArithmetic(argument) && !IsUnscopedEnum(argument)) return Fit::kNo;
  if (argument->IsLibrary(kNumber)) return Fit::kConverts;
  if (argument->decl == parameter->decl) return Fit::kExact;
  const bool is_small =
      argument->IsLibrary(kChar) || argument->IsLibrary(kBool) || IsUnscopedEnum(argument);
  const bool promotes = (is_small && parameter->IsLibrary(kInt)) ||
                        (argument->IsLibrary(kFloat) && parameter->IsLibrary(kDouble));
  return promotes ? Fit::kPromotes : Fit::kConverts;
}

// Without constructors and conversion operators. Both are instances.
Fit RankStandard(Resolver& resolver, ValuePtr argument, ValuePtr parameter) {
  if (IsArithmetic(parameter)) return RankAsNumber(argument, parameter);
  const ValuePtr wanted = Pointee(parameter);
  if (wanted == nullptr) return RankAsBase(resolver, argument, parameter);
  const ValuePtr given = Pointee(argument);
  if (given == nullptr) return argument->text == "0" ? Fit::kConverts : Fit::kNo;
  if (wanted->IsLibrary(kVoid) && IsInstance(given) && !given->IsLibrary(kVoid)) {
    return Fit::kConverts;
  }
  return RankAsBase(resolver, given, wanted);
}

bool HasConvertingConstructor(Resolver& resolver, ValuePtr type, ValuePtr argument) {
  if (IsArithmetic(type) || Pointee(type) != nullptr) return false;
  const ValuePtr constructors = resolver.Constructors(type, {type->decl.file});
  // The prelude lists constructors only for strings.
  if (constructors == nullptr) return type->decl.file->is_prelude();
  return absl::c_any_of(Functions(constructors), [&](ValuePtr constructor) {
    // Only the declaration inside the class says whether it is explicit.
    if ((constructor->decl->flags & (kMethod | kExplicit)) != kMethod) return false;
    const ExprRef second = ParameterAt(constructor, 1);
    const bool needs_two =
        second.id != 0 && second->number == static_cast<uint16_t>(ParameterKind::kRequired);
    if (needs_two || constructor->decl->parameters.size == 0) return false;
    const ValuePtr first = resolver.ParameterType(constructor, 0);
    return !IsInstance(first) || RankStandard(resolver, argument, first) != Fit::kNo;
  });
}

bool HasConversionOperator(Resolver& resolver, ValuePtr object) {
  return IsProjectObject(object) &&
         resolver.FindMember(object, {Name(kConversion), kFunctionSpace, {object->decl.file}});
}

}  // namespace

std::optional<Fit> RankConversion(Resolver& resolver, ValuePtr argument, ValuePtr parameter) {
  if (argument->Is(ValueKind::kUnion) || parameter->Is(ValueKind::kUnion) ||
      !Functions(argument).empty()) {
    return std::nullopt;
  }
  if (argument->Is(ValueKind::kNull)) {
    if (Pointee(parameter) != nullptr) return Fit::kConverts;
    return IsArithmetic(parameter) ? Fit::kNo : Fit::kCannotTell;
  }
  if (parameter->Is(ValueKind::kParameter)) {
    return IsInstance(argument) ? Fit::kSubtype : Fit::kCannotTell;
  }
  if (!IsInstance(argument) || !IsInstance(parameter)) return Compare(argument, parameter);
  const Fit standard = RankStandard(resolver, argument, parameter);
  if (standard != Fit::kNo) return standard;
  const bool converts = HasConvertingConstructor(resolver, parameter, argument) ||
                        HasConversionOperator(resolver, argument);
  return converts ? Fit::kCannotTell : Fit::kNo;
}

bool IsArithmetic(ValuePtr value) {
  return IsInstance(value) && value->decl.file->is_prelude() &&
         value->decl.name().text.starts_with("Builtin") && !value->IsLibrary(kPointer) &&
         !value->IsLibrary(kVoid);
}

ValuePtr Pointee(ValuePtr value) {
  return IsInstance(value) && value->items.size() == 1 && value->IsLibrary(kPointer)
             ? value->items[0]
             : nullptr;
}

bool IsProjectObject(ValuePtr value) {
  return IsInstance(value) && !value->decl.file->is_prelude();
}

}  // namespace codelore::ingest::cpp
