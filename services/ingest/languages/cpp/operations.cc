#include "services/ingest/languages/cpp/operations.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "services/ingest/languages/cpp/callees.h"
#include "services/ingest/languages/cpp/conversions.h"
#include "services/ingest/languages/cpp/vocabulary.h"

namespace codelore::ingest::cpp {
namespace {

// `->` goes on through what each operator-> gives, until it meets a pointer.
constexpr int kMaxArrows = 8;

// From the lowest rank. The result of arithmetic has the type of its higher operand.
constexpr std::string_view kRanks[] = {kInt, kUnsigned, kLong, kUnsignedLong, kFloat, kDouble};

class Evaluator {
 public:
  Evaluator(Resolver& resolver, ExprRef expr)
      : resolver_(resolver), values_(resolver.values()), expr_(expr) {}

  Meaning Run() {
    switch (expr_->number) {
      case kGlobalNamespace:
        return values_.MeaningOf(values_.Namespace(expr_.file->root_namespace(), 0));
      case kCallee:
        return FindCallee(resolver_, expr_);
      case kConstructors:
      case kForwardedConstructors:
        return FindConstructors(resolver_, expr_);
      case kOperatorFunction:
        return FindOperatorFunction(resolver_, expr_);
      case kOperatorResult:
        return values_.MeaningOf(OperatorResult());
      case kDefinition:
        return Definition();
      default:
        return values_.MeaningOf(resolver_.Map(resolver_.Evaluate(expr_.target()),
                                               [&](ValuePtr value) { return Transform(value); }));
    }
  }

 private:
  ValuePtr Transform(ValuePtr value) {
    switch (expr_->number) {
      case kArrow:
        return Arrow(value);
      case kDereference:
        return Dereference(value);
      case kAddress:
        if (!Functions(value).empty()) return value;
        return resolver_.LibraryValue(expr_, kPointer, {values_.Widen(value)});
      case kDeduced:
        // The variable may be set to another function later.
        if (Functions(value).empty()) return values_.Widen(value);
        return values_.Union({value, values_.opaque()});
      case kElement:
        return Dereference(Pointee(value) != nullptr ? value : CallMethod(value, "begin"));
      default:
        return Part(value);
    }
  }

  // What comes out of a library's own template may be of any type.
  ValuePtr CallMethod(ValuePtr object, std::string_view name) {
    if (object->Is(ValueKind::kExternal) || object->Is(ValueKind::kOpaque)) return values_.opaque();
    const Meaning method = resolver_.FindMember(object, {Name(name), kFunctionSpace, expr_});
    return method ? resolver_.CallResult(method.value, expr_.At(0)) : values_.unknown();
  }

  ValuePtr Arrow(ValuePtr value) {
    for (int i = 0; i < kMaxArrows && value->is_known(); ++i) {
      if (const ValuePtr object = Pointee(value)) return object;
      value = CallMethod(value, "operator->");
    }
    return value->is_known() ? values_.unknown() : value;
  }

  ValuePtr Dereference(ValuePtr value) {
    if (const ValuePtr object = Pointee(value)) return object;
    return Functions(value).empty() ? CallMethod(value, "operator*") : value;
  }

  ValuePtr Part(ValuePtr value) {
    size_t number = 0;
    const bool has_part = (value->IsLibrary("pair") || value->IsLibrary("tuple")) &&
                          absl::SimpleAtoi(expr_.name().text, &number) &&
                          number < value->items.size();
    return has_part ? value->items[number] : values_.unknown();
  }

  Meaning Definition() {
    const ValuePtr prototype = resolver_.Evaluate(expr_.target());
    const Meaning all = resolver_.FindFrom({expr_.file, prototype->decl->parent},
                                           {expr_.name(), kFunctionSpace, expr_});
    if (!all) return {};
    if (all.candidates[0].holder) return all;
    const ValueSpan functions = Functions(all.value);
    const ValuePtr definition =
        functions.size() == 1 ? functions[0] : resolver_.Definition(prototype, all.value);
    return !(definition->decl->flags & Decl::kDeclarationOnly) ? values_.MeaningOf(definition)
                                                               : Meaning{};
  }

  ValuePtr Operand(size_t number) { return resolver_.Evaluate(expr_.At(expr_.items()[number])); }

  ValuePtr OperatorResult() {
    if (const Meaning function = FindOperatorFunction(resolver_, expr_)) {
      return resolver_.CallResult(function.value, expr_.At(0));
    }
    const std::string_view name = expr_.target().name().text;
    return resolver_.Map(Operand(0), [&](ValuePtr left) {
      if (name == "operator[]") {
        return Pointee(left) != nullptr ? Pointee(left) : CallMethod(left, name);
      }
      const ValuePtr right = Operand(1);
      if (IsArithmetic(left)) return Pointee(right) != nullptr ? right : Arithmetic(left, right);
      if (Pointee(left) == nullptr) return CallMethod(left, name);
      if (Pointee(right) != nullptr) return resolver_.LibraryValue(expr_, kLong);
      // `"a" + text` is a string.
      return right->IsLibrary("string") ? right : left;
    });
  }

  ValuePtr Arithmetic(ValuePtr left, ValuePtr right) {
    if (!IsArithmetic(right)) return values_.unknown();
    const auto rank = [](ValuePtr value) { return absl::c_find(kRanks, value->decl.name().text); };
    const std::string_view name = expr_.target().name().text;
    const bool is_shift = name == "operator<<" || name == "operator>>";
    const auto* const higher = is_shift ? rank(left) : std::max(rank(left), rank(right));
    return resolver_.LibraryValue(expr_, higher != std::end(kRanks) ? *higher : kNumber);
  }

  Resolver& resolver_;
  ValueArena& values_;
  const ExprRef expr_;
};

}  // namespace

Meaning Operate(Resolver& resolver, ExprRef expr) { return Evaluator(resolver, expr).Run(); }

}  // namespace codelore::ingest::cpp
