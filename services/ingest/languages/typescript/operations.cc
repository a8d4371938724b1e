#include "services/ingest/languages/typescript/operations.h"

#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"
#include "services/ingest/languages/typescript/members.h"
#include "services/ingest/languages/typescript/vocabulary.h"

namespace codelore::ingest::typescript {
namespace {

bool IsOutside(ValuePtr value) {
  return value->Is(ValueKind::kExternal) || value->Is(ValueKind::kOpaque);
}

class Evaluator {
 public:
  Evaluator(Resolver& resolver, ExprRef expr)
      : resolver_(resolver), values_(resolver.values()), expr_(expr), no_arguments_(expr.At(0)) {}

  Meaning Evaluate() {
    switch (expr_->number) {
      case kRequired:
        return Required();
      case kNarrowed:
        return Narrowed(resolver_.Evaluate(Item(0)));
      case kGuarded:
        return Narrowed(Declared(resolver_.Evaluate(Item(0)), kProvenType));
      case kWidened:
        return Widened();
      case kInvoked:
        return values_.MeaningOf(Invoked());
      case kConditional:
        return values_.MeaningOf(resolver_.Map(resolver_.Type(expr_.target()),
                                               [&](ValuePtr type) { return Conditional(type); }));
      default:
        return values_.MeaningOf(resolver_.Map(resolver_.Evaluate(expr_.target()),
                                               [&](ValuePtr value) { return Transform(value); }));
    }
  }

 private:
  ValuePtr Transform(ValuePtr value) {
    if (value->kind <= ValueKind::kNull) return value;
    switch (expr_->number) {
      case kIndexed:
        return resolver_.Map(resolver_.Evaluate(Item(0)), [&](ValuePtr key) {
          return OrDeferred(Indexed(value, key), {value, key});
        });
      case kElement:
        return Element(value);
      case kConstructed:
        return Constructed(value);
      case kNamedType:
        return value->Is(ValueKind::kFunction) ? Constructed(value) : value;
      case kContext:
        return ContextOf(value);
      case kContextResult:
        return ResultOf(ContextOf(value));
      case kContextReceiver:
        return Declared(resolver_.Callable(ContextOf(value), expr_), kReceiverType);
      case kReturning:
        return Returning(value);
      default:
        return values_.unknown();
    }
  }

  // An unknown result stays generic if its operands are, so a call infers them and asks again.
  ValuePtr OrDeferred(ValuePtr result, ValueSpan operands) {
    const auto generic =
        absl::c_find_if(operands, [](ValuePtr value) { return value->is_generic; });
    if (result != values_.unknown() || generic == operands.end()) return result;
    return (*generic)->Is(ValueKind::kUnknown) ? *generic : values_.WithItems(result, {*generic});
  }

  ExprRef Item(size_t number) const { return expr_.At(expr_.items()[number]); }
  Lookup Named(std::string_view name) const { return {Name(name), kPropertySpaces, expr_}; }

  Meaning Required() {
    const ValuePtr module = resolver_.Evaluate(expr_.target());
    if (module->Is(ValueKind::kModule)) {
      const Meaning whole = WholeExport(resolver_, *module->decl.file, expr_);
      // `module.exports = exports` leads back here, where the value is still null.
      if (whole && !whole.value->Is(ValueKind::kNull)) return whole;
    }
    return values_.MeaningOf(module);
  }

  ValuePtr Indexed(ValuePtr object, ValuePtr key) {
    if (object->Is(ValueKind::kTuple)) {
      size_t position = 0;
      const bool is_fixed =
          absl::SimpleAtoi(key->text, &position) && position < object->items.size();
      return is_fixed ? object->items[position] : values_.Union(object->items);
    }
    if (IsOutside(object)) return values_.opaque();
    if (key->IsLibrary("String") && !key->text.empty()) {
      return resolver_.Member(object, Named(key->text)).value;
    }
    const Meaning element = resolver_.FindMember(object, Named(kIndexMember));
    return element ? element.value : values_.unknown();
  }

  ValuePtr Element(ValuePtr iterable) {
    if (iterable->Is(ValueKind::kTuple)) return values_.Union(iterable->items);
    if (IsOutside(iterable)) return values_.opaque();
    for (const std::string_view name : {"[Symbol.iterator]", "[Symbol.asyncIterator]"}) {
      if (const Meaning method = resolver_.FindMember(iterable, Named(name))) {
        iterable = resolver_.CallResult(method.value, no_arguments_);
        break;
      }
    }
    const Meaning element = resolver_.FindMember(iterable, Named(kElementMember));
    return element ? element.value : values_.unknown();
  }

  ValuePtr Constructed(ValuePtr constructor) {
    if (constructor->Is(ValueKind::kType)) return resolver_.Instantiate(constructor, expr_.env);
    if (constructor->Is(ValueKind::kOpaque)) return values_.External();
    return IsOutside(constructor) ? constructor : resolver_.CallResult(constructor, no_arguments_);
  }

  ValuePtr ContextOf(ValuePtr literal) {
    if (!literal->decl) return values_.unknown();
    return resolver_.Evaluate({literal->decl.file, literal->decl->context, expr_.env});
  }

  ValuePtr ResultOf(ValuePtr callee) {
    if (IsOutside(callee)) return values_.opaque();
    const ValuePtr callable = resolver_.Callable(callee, expr_);
    return callable != nullptr ? resolver_.CallResult(Functions(callable)[0], no_arguments_)
                               : values_.unknown();
  }

  ValuePtr Returning(ValuePtr callee) {
    Values bound;
    for (const ValuePtr function : Functions(callee)) {
      Value applied = *function;
      if (const std::vector<DeclRef> parameters = resolver_.TypeParameters(function->decl);
          !parameters.empty()) {
        const ValuePtr result =
            resolver_.Type({function->decl.file, function->decl->type, function->env});
        applied.env = resolver_.Unify(result, resolver_.Type(Item(0)), parameters, function->env);
      }
      bound.push_back(values_.Make(applied));
    }
    return bound.empty() ? callee : resolver_.Overloads(bound);
  }

  ValuePtr Invoked() {
    const ExprRef method = expr_.target().target();
    if (method->kind == ExprKind::kMember) {
      const ValuePtr object = resolver_.Evaluate(method.target());
      if (!Functions(object).empty()) {
        return method.name().text == "bind" ? object : ResultOf(object);
      }
    }
    return resolver_.Evaluate(expr_.target());
  }

  // Any other function of the same type may take a function's place.
  Meaning Widened() {
    const ValuePtr value = values_.Widen(resolver_.Evaluate(expr_.target()));
    const bool is_replaceable =
        value->Is(ValueKind::kNull) ||
        (!Functions(value).empty() && Functions(value)[0]->decl.node() != 0);
    return values_.MeaningOf(is_replaceable ? values_.Union({value, values_.unknown()}) : value);
  }

  // A type that a function's signature gives besides those of its parameters and result.
  ValuePtr Declared(ValuePtr function, std::string_view name) {
    if (function == nullptr || !function->Is(ValueKind::kFunction)) return values_.unknown();
    const Meaning type = resolver_.FindInScope(function->decl.scope(),
                                               {Name(name), kMemberSpace, expr_}, function->env);
    return type ? type.value : values_.unknown();
  }

  // Keeps the alternatives that are of the proven type. If there are none, it is of that type too.
  Meaning Narrowed(ValuePtr proven) {
    const Meaning before = resolver_.Resolve(expr_.target());
    if (!proven->is_known() || proven->Is(ValueKind::kParameter) || !before) return before;
    Values kept;
    for (const ValuePtr value : Alternatives(before.value)) {
      if (absl::c_any_of(Alternatives(proven), [&](ValuePtr type) { return IsA(value, type); })) {
        kept.push_back(value);
      }
    }
    ValuePtr narrowed = values_.Union(kept);
    if (kept.empty()) {
      const bool adds = before.value->Is(ValueKind::kInstance) && !proven->Is(ValueKind::kUnion);
      narrowed =
          adds ? values_.Make({.kind = ValueKind::kIntersection, .items = {proven, before.value}})
               : proven;
    }
    return values_.MeaningOf({Candidate{.value = narrowed, .holder = before.candidates[0].holder}});
  }

  bool IsA(ValuePtr value, ValuePtr type) {
    if (type->Is(ValueKind::kFunction)) return value->Is(ValueKind::kFunction);
    return absl::c_any_of(resolver_.Lineage(value), [&](ValuePtr base) {
      return type->decl ? base->decl == type->decl
                        : base->kind == type->kind && base->text == type->text;
    });
  }

  // Unknown unless the outcome is plain, since types are not compared member by member.
  ValuePtr Conditional(ValuePtr checked) {
    if (!checked->is_known() || checked->Is(ValueKind::kParameter)) {
      return OrDeferred(values_.unknown(), {checked});
    }
    const ValuePtr pattern = resolver_.Type(Item(0));
    const Fit fit = resolver_.FitOf(checked, pattern, expr_);
    if (fit == Fit::kNo) return resolver_.Type(Item(2));
    std::vector<DeclRef> inferred;
    for (const ExprId id : expr_.items().subspan(3)) {
      inferred.push_back(resolver_.Evaluate(expr_.At(id))->decl);
    }
    ExprRef consequence = Item(1);
    if (!inferred.empty()) {
      consequence.env = resolver_.Unify(pattern, checked, inferred, expr_.env);
      if (consequence.env != expr_.env) return resolver_.Type(consequence);
    }
    const bool holds = fit != Fit::kCannotTell || Item(2)->kind == ExprKind::kNull;
    return holds ? resolver_.Type(consequence) : values_.unknown();
  }

  Resolver& resolver_;
  ValueArena& values_;
  const ExprRef expr_;
  const ExprRef no_arguments_;
};

}  // namespace

Meaning EvaluateOperation(Resolver& resolver, ExprRef expr) {
  return Evaluator(resolver, expr).Evaluate();
}

}  // namespace codelore::ingest::typescript
