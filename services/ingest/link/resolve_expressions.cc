// Resolver: the meaning of each kind of expression, and the limits on finding it.
#include <algorithm>

#include "services/ingest/link/resolver.h"

namespace codelore::ingest {
namespace {

constexpr int kMaxDepth = 200;
constexpr int64_t kStepsPerQuestion = 20'000;
constexpr int64_t kStepsPerFile = 1'000'000;
constexpr int64_t kStepsPerExpression = 100;

}  // namespace

Resolver::Step::Step(Resolver& resolver)
    : resolver_(resolver), allowed_(++resolver.depth_ <= kMaxDepth && resolver.steps_left_ > 0) {
  resolver.steps_left_ -= allowed_;
  resolver.stand_ins_ += !allowed_;
}

Resolver::Resolver(Project& project)
    : project_(project),
      file_steps_left_(kStepsPerFile + kStepsPerExpression * project.linked().facts().exprs.size()),
      own_meanings_(project.linked().facts().exprs.size()) {
  Refuel();
}

void Resolver::Refuel() {
  file_steps_left_ += steps_left_;
  steps_left_ = std::min(kStepsPerQuestion, file_steps_left_);
  file_steps_left_ -= steps_left_;
}

Meaning Resolver::Resolve(ExprRef expr) {
  const bool is_own = expr.file == &project_.linked() && expr.env == nullptr;
  const auto slot = [&]() -> Meaning& {
    return is_own ? own_meanings_[expr.id] : meanings_[{expr.file, expr.id, expr.env}];
  };
  Meaning& known = slot();
  if (known.value != nullptr) {
    stand_ins_ += !known;
    return known;
  }
  const Step step(*this);
  if (!step) return values_.MeaningOf(values_.unknown());
  known = {.value = values_.null()};
  Meaning meaning = Compute(expr);
  if (meaning.value == nullptr) meaning = values_.MeaningOf(values_.unknown());
  return slot() = meaning;
}

Meaning Resolver::Compute(ExprRef expr) {
  const Semantics& semantics = expr.file->semantics();
  const Lookup lookup = {expr.name(), expr->spaces, expr};
  switch (expr->kind) {
    case ExprKind::kName:
      if (const Meaning found = FindLexically({expr.file, expr->target}, lookup, expr->items)) {
        return found;
      }
      return expr->items.size > 0 ? Meaning{.value = values_.null()}
                                  : semantics.Global(*this, lookup);
    case ExprKind::kLibrary:
      if (const Meaning found = semantics.Library(*this, lookup)) return found;
      return values_.MeaningOf(values_.External(lookup.name.text));
    case ExprKind::kMember:
      return Member(Evaluate(expr.target()), lookup);
    case ExprKind::kApply:
      return Apply(expr);
    case ExprKind::kNamedArgument:
      return Resolve(expr.target());
    case ExprKind::kFirstKnown:
      for (const ExprId item : expr.items()) {
        const Meaning meaning = Resolve(expr.At(item));
        if (meaning.value->is_known() || item == expr.items().back()) return meaning;
      }
      return {};
    case ExprKind::kSpecial:
      return semantics.Special(*this, expr);
    default:
      return values_.MeaningOf(ComputeValue(expr));
  }
}

ValuePtr Resolver::ComputeValue(ExprRef expr) {
  switch (expr->kind) {
    case ExprKind::kNull:
      return values_.null();
    case ExprKind::kModule:
      return Import(*expr.file, expr.name());
    case ExprKind::kDecl:
      return Denote(project_.Declaration(expr.file, expr->target), expr.env);
    case ExprKind::kSelf:
      return Self(project_.Declaration(expr.file, expr->target), expr.env);
    case ExprKind::kSuper: {
      const DeclRef owner = project_.Declaration(expr.file, expr->target);
      return values_.Make(
          {.kind = ValueKind::kSuper, .decl = Self(owner)->decl, .items = {Self(owner, expr.env)}});
    }
    case ExprKind::kContextParameter:
      return ContextParameter(expr);
    case ExprKind::kCall:
    case ExprKind::kNew:
      return CallResult(Evaluate(expr.target()), expr);
    case ExprKind::kInstance:
      return Type(expr.target());
    case ExprKind::kTypeOf:
      return values_.Make({.kind = ValueKind::kTypeOf, .items = {Evaluate(expr.target())}});
    case ExprKind::kClassOf:
      return ClassOf(Evaluate(expr.target()));
    case ExprKind::kLiteral: {
      Value literal = *Evaluate(expr.target());
      if (literal.Is(ValueKind::kInstance)) literal.text = expr.name().text;
      return values_.Make(literal);
    }
    case ExprKind::kUnion:
      return values_.Union(EvaluateItems(expr));
    case ExprKind::kIntersection:
      return values_.Make({.kind = ValueKind::kIntersection, .items = EvaluateItems(expr)});
    case ExprKind::kTuple:
      return values_.Make({.kind = ValueKind::kTuple, .items = EvaluateItems(expr)});
    case ExprKind::kItem:
      return Item(expr);
    case ExprKind::kUnwrap:
      return Unwrap(expr);
    case ExprKind::kExpected:
      return Expected(expr);
    default:
      return values_.unknown();
  }
}

Values Resolver::EvaluateItems(ExprRef expr) {
  Values items;
  for (const ExprId item : expr.items()) items.push_back(Evaluate(expr.At(item)));
  return items;
}

Meaning Resolver::Apply(ExprRef expr) {
  Values arguments;
  for (const ExprId item : expr.items()) arguments.push_back(Type(expr.At(item)));
  const auto apply = [&](ValuePtr generic) {
    if (generic->Is(ValueKind::kType) || generic->Is(ValueKind::kExternal)) {
      return values_.WithItems(generic, arguments);
    }
    Values applied;
    for (const ValuePtr function : Functions(generic)) {
      Value bound = *function;
      bound.env = BindTypeArguments(function->decl, arguments, function->env);
      applied.push_back(values_.Make(bound));
    }
    return applied.empty() ? generic : Overloads(applied);
  };
  const Meaning generic = Resolve(expr.target());
  if (!generic) return generic;
  Candidates candidates(generic.candidates.begin(), generic.candidates.end());
  for (Candidate& candidate : candidates) candidate.value = Map(candidate.value, apply);
  return values_.MeaningOf(candidates);
}

ValuePtr Resolver::Item(ExprRef expr) {
  return Map(Evaluate(expr.target()), [&](ValuePtr value) {
    if (value->Is(ValueKind::kTuple)) {
      return expr->number < value->items.size() ? value->items[expr->number] : values_.unknown();
    }
    if (!expr.items().empty()) return Evaluate(expr.At(expr.items()[0]));
    const bool is_outside = value->Is(ValueKind::kExternal) || value->Is(ValueKind::kOpaque);
    return is_outside ? value : values_.unknown();
  });
}

ValuePtr Resolver::Unwrap(ExprRef expr) {
  return Map(Evaluate(expr.target()), [&](ValuePtr value) {
    const Meaning member = FindMember(value, {expr.name(), kAnySpace, expr});
    if (!member) return value;
    const bool is_method = !value->Is(ValueKind::kModule) && !member.candidates[0].holder &&
                           !Functions(member.value).empty();
    return is_method ? CallResult(member.value, expr.At(0)) : member.value;
  });
}

ValuePtr Resolver::Denote(DeclRef decl, const Env* env) {
  if (!decl) return values_.unknown();
  // What stands outside every function and type is the same in any environment.
  if (!(ScopeRef{decl.file, decl->parent}->flags & Scope::kNested) &&
      decl->kind != DeclKind::kFunction && decl->kind != DeclKind::kObject) {
    env = nullptr;
  }
  switch (decl->kind) {
    case DeclKind::kFunction:
      return values_.Make({.kind = ValueKind::kFunction, .decl = decl, .env = env});
    case DeclKind::kObject:
      return values_.Make({.kind = ValueKind::kInstance, .decl = decl, .env = env});
    case DeclKind::kModule:
      return values_.Make({.kind = ValueKind::kModule, .decl = decl});
    case DeclKind::kTypeParameter:
      return values_.Make({.kind = ValueKind::kType, .decl = decl});
    case DeclKind::kClass:
    case DeclKind::kInterface:
    case DeclKind::kAlias:
      return values_.Make(
          {.kind = ValueKind::kType, .is_exact = true, .decl = FirstPart(decl), .env = env});
    default:
      return values_.unknown();
  }
}

ValuePtr Resolver::Import(const File& from, Name specifier) {
  const auto [known, is_new] = imports_.try_emplace({&from, specifier.hash}, values_.unknown());
  if (!is_new) return known->second;
  const ValuePtr module = from.semantics().ResolveModule(*this, from, specifier.text);
  return imports_[{&from, specifier.hash}] = module;
}

ValuePtr Resolver::LibraryValue(ExprRef site, std::string_view name, ValueSpan type_arguments) {
  const Meaning type = site.file->semantics().Library(*this, {Name(name), kTypeSpace, site});
  if (!type) return values_.External(name);
  return Instantiate(values_.WithItems(type.value, type_arguments));
}

ValuePtr Resolver::Map(ValuePtr value, absl::FunctionRef<ValuePtr(ValuePtr)> transform) {
  if (!value->Is(ValueKind::kUnion)) return transform(value);
  Values results;
  for (const ValuePtr alternative : value->items) results.push_back(transform(alternative));
  return values_.Union(results);
}

}  // namespace codelore::ingest
