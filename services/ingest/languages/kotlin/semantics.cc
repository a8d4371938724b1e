#include "services/ingest/languages/kotlin/semantics.h"

#include <string>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/java/nominal/callees.h"
#include "services/ingest/languages/java/nominal/namespaces.h"
#include "services/ingest/languages/kotlin/extractor.h"

namespace codelore::ingest::kotlin {
namespace {

// By convention: capitalised, but not a constant.
bool LooksLikeClass(std::string_view name) {
  return !name.empty() && absl::ascii_isupper(name[0]) &&
         (name.size() <= 4 || absl::c_any_of(name, absl::ascii_islower));
}

Meaning Imported(Resolver& resolver, ExprRef expr) {
  const ValuePtr outer = resolver.Evaluate(expr.target());
  const Meaning own = resolver.FindMember(outer, {expr.name(), nominal::kQualifierSpaces, expr});
  if (own) return own;
  const Spaces space = LooksLikeClass(expr.name().text) ? kTypeSpace : kValueSpace;
  return resolver.Member(outer, {expr.name(), space, expr});
}

// The function type that the lambda stands for; unknown or opaque if that cannot be told.
ValuePtr ExpectedFunction(Resolver& resolver, ExprRef lambda) {
  const DeclRef decl = resolver.project().Declaration(lambda.file, lambda->target);
  const ValuePtr context = resolver.Evaluate(lambda.At(decl->context));
  if (const ValuePtr callable = resolver.Callable(context, lambda)) return Functions(callable)[0];
  const bool is_outside = context->Is(ValueKind::kOpaque) || context->Is(ValueKind::kExternal);
  return is_outside ? resolver.values().opaque() : resolver.values().unknown();
}

ValuePtr LambdaReceiver(Resolver& resolver, ExprRef expr) {
  const ValuePtr function = ExpectedFunction(resolver, expr.target());
  if (function->Is(ValueKind::kOpaque)) return function;
  if (!function->decl || function->decl->bases.size == 0) {
    return resolver.Evaluate(expr.At(expr.items()[0]));
  }
  const File* file = function->decl.file;
  return resolver.Type({file, file->facts().list(function->decl->bases)[0], function->env});
}

ValuePtr ImplicitParameter(Resolver& resolver, ExprRef expr) {
  const ValuePtr function = ExpectedFunction(resolver, expr.target());
  if (!function->Is(ValueKind::kFunction)) return function;
  if (function->decl->parameters.size > 0) return resolver.ParameterType(function, 0);
  return resolver.Evaluate(expr.At(expr.items()[0]));
}

ValuePtr SmartCast(Resolver& resolver, ExprRef expr) {
  const ValuePtr before = resolver.Evaluate(expr.target());
  const ValuePtr tested = resolver.Evaluate(expr.At(expr.items()[0]));
  if (!before->Is(ValueKind::kInstance) || before->decl.file->is_prelude() ||
      resolver.AsBase(tested, before->decl) != nullptr) {
    return tested;
  }
  return resolver.values().Make({.kind = ValueKind::kIntersection, .items = {tested, before}});
}

// `name` as a property that a Java class has through its getter.
Meaning JavaProperty(Resolver& resolver, ValuePtr object, const Lookup& lookup) {
  std::string getter(lookup.name.text);
  if (!getter.starts_with("is")) {
    getter[0] = absl::ascii_toupper(getter[0]);
    getter = absl::StrCat("get", getter);
  }
  const Meaning found = resolver.FindMember(object, {Name(getter), kFunctionSpace, lookup.site});
  if (!found) return {};
  for (const ValuePtr function : Functions(found.value)) {
    if (function->decl->parameters.size > 0) continue;
    const Candidate read = {resolver.CallResult(function, lookup.site.At(0)), function->decl,
                            found.candidates[0].receiver};
    return resolver.values().MeaningOf({read});
  }
  return {};
}

// Innermost first.
Values ImplicitReceivers(Resolver& resolver, ScopeRef scope, const Env* env) {
  Values receivers;
  if (scope->flags & Scope::kImplicitMembers) {
    receivers.push_back(resolver.Self(resolver.project().Owner(scope), env));
  }
  if (!(scope->flags & Scope::kHasWildcard) || scope.id == kFileScope) return receivers;
  for (const Binding& wildcard : resolver.project().Bindings(scope, Name(kWildcard))) {
    const ValuePtr receiver = resolver.Evaluate({scope.file, wildcard.value});
    if (receiver->is_known()) receivers.push_back(receiver);
  }
  return receivers;
}

bool IsLocalVariable(ExprRef name) {
  if (name->items.size == 0) return false;
  const FileFacts& facts = name.file->facts();
  const uint32_t flags = facts.scopes[facts.bindings[name->items.begin].scope].flags;
  return (flags & Scope::kNested) && !(flags & Scope::kImplicitMembers);
}

// Whether the scope binds the name only to declarations with that flag.
bool AllHaveFlag(Resolver& resolver, ScopeRef scope, Name name, uint32_t flag) {
  return absl::c_all_of(resolver.project().Bindings(scope, name), [&](const Binding& binding) {
    const ExprRef value = {scope.file, binding.value};
    const DeclId id = value->kind == ExprKind::kDecl ? value->target : 0;
    const DeclRef decl =
        resolver.project().Declaration(scope.file, binding.variable ? binding.variable : id);
    return decl && (decl->flags & flag);
  });
}

std::string_view SourceSetOf(const File& file) {
  return file.path().substr(0, file.path().find("/kotlin/"));
}

}  // namespace

// A source set sees its own `actual` declaration, or else the `expect` one.
void KotlinSemantics::FilterProviders(Resolver& resolver, const Lookup& lookup,
                                      std::vector<ScopeRef>& providers) const {
  const auto is_expect = [&](ScopeRef scope) {
    return AllHaveFlag(resolver, scope, lookup.name, kExpect);
  };
  const auto is_actual = [&](ScopeRef scope) {
    return AllHaveFlag(resolver, scope, lookup.name, kActual);
  };
  if (providers.size() > 1 && absl::c_any_of(providers, is_expect)) {
    std::erase_if(providers, [&](ScopeRef scope) {
      return is_actual(scope) && SourceSetOf(*scope.file) != SourceSetOf(*lookup.site.file);
    });
    if (absl::c_any_of(providers, is_actual)) std::erase_if(providers, is_expect);
  }
  NominalSemantics::FilterProviders(resolver, lookup, providers);
}

bool KotlinSemantics::IsTestFile(std::string_view path) const {
  return nominal::IsJvmTestFile(path);
}

Meaning KotlinSemantics::MissingMember(Resolver& resolver, ValuePtr object,
                                       const Lookup& lookup) const {
  if (object->Is(ValueKind::kInstance) && (lookup.spaces & kValueSpace) &&
      !lookup.name.text.empty()) {
    if (const Meaning property = JavaProperty(resolver, object, lookup)) return property;
  }
  if (object->Is(ValueKind::kFunction) && lookup.name.text == "invoke") {
    return resolver.values().MeaningOf(object);
  }
  return NominalSemantics::MissingMember(resolver, object, lookup);
}

Meaning KotlinSemantics::Special(Resolver& resolver, ExprRef expr) const {
  ValueArena& values = resolver.values();
  switch (expr->number) {
    case nominal::kCallee: {
      const ExprRef named = expr.target();
      if (named->kind != ExprKind::kSpecial) return Callee(resolver, expr);
      return named->number == kUnqualified ? UnqualifiedCallee(resolver, expr)
                                           : MemberCallee(resolver, expr);
    }
    case kImported:
      return Imported(resolver, expr);
    case kLambdaReceiver:
      return values.MeaningOf(LambdaReceiver(resolver, expr));
    case kImplicitParameter:
      return values.MeaningOf(ImplicitParameter(resolver, expr));
    case kSmartCast:
      return values.MeaningOf(SmartCast(resolver, expr));
    default:
      return NominalSemantics::Special(resolver, expr);
  }
}

// A method or extension; or else a property that holds a function.
Meaning KotlinSemantics::MemberCallee(Resolver& resolver, ExprRef call) const {
  const Meaning method = Callee(resolver, call);
  if (method && method.value->kind > ValueKind::kOpaque) return method;
  const ValuePtr object = resolver.Evaluate(call.target().target().target());
  const Meaning property = resolver.FindMember(object, {call.name(), kValueSpace, call});
  const Meaning invoked = nominal::Applicable(resolver, property, call);
  return invoked ? invoked : method;
}

Meaning KotlinSemantics::UnqualifiedCallee(Resolver& resolver, ExprRef call) const {
  const ExprRef variable = call.target().target();
  if (IsLocalVariable(variable)) {
    const Meaning local = resolver.Resolve(variable);
    if (resolver.Callable(local.value, call) != nullptr) return local;
  }
  const ScopeRef innermost = {call.file, variable->target};
  for (ScopeRef scope = innermost; scope.id != 0; scope.id = scope->parent) {
    if (const Meaning found = CalleeInScope(resolver, scope, call)) return found;
  }
  // Properties come last, because one may be initialised by a function of its own name.
  const Meaning property = resolver.Resolve(variable);
  if (property && resolver.Callable(property.value, call) != nullptr) return property;
  const Lookup lookup = {call.name(), kFunctionSpace | kTypeSpace, call};
  const Meaning library = Library(resolver, lookup);
  if (const Meaning found = nominal::Applicable(resolver, library, call)) return found;
  const Meaning misfit = resolver.FindFrom(innermost, {call.name(), kFunctionSpace, call});
  if (misfit && !Functions(misfit.value).empty())
    return nominal::Misfit(resolver, variable, misfit, call);
  if (IsLocalVariable(variable)) return property;
  const Meaning type = resolver.FindFrom(innermost, {call.name(), kTypeSpace, call});
  if (type && type.value->Is(ValueKind::kType)) return type;
  return resolver.values().MeaningOf(resolver.values().External(call.name().text));
}

Meaning KotlinSemantics::CalleeInScope(Resolver& resolver, ScopeRef scope, ExprRef call) const {
  const bool may_be_class = LooksLikeClass(call.name().text);
  for (const Spaces space : {kFunctionSpace, kTypeSpace}) {
    if (space == kTypeSpace && !may_be_class) break;
    for (const Meaning& offered : nominal::Offers(resolver, scope, {call.name(), space, call})) {
      if (const Meaning found = nominal::Applicable(resolver, offered, call)) return found;
      if (space != kTypeSpace) continue;
      // A class that is imported from a library hides the package's own.
      if (offered.value->Is(ValueKind::kExternal)) return offered;
      const Meaning companion =
          resolver.FindMember(offered.value, {Name(nominal::kCompanion), kValueSpace, call});
      const Meaning invoke = resolver.FindMember(companion ? companion.value : offered.value,
                                                 {Name(rules().call_member), kFunctionSpace, call});
      if (const Meaning found = nominal::Applicable(resolver, invoke, call)) return found;
    }
  }
  const ExprRef extension = call.At(call.target().items()[0]);
  for (const ValuePtr receiver : ImplicitReceivers(resolver, scope, call.env)) {
    if (const Meaning found = FindExtension(resolver, receiver, extension, call)) return found;
  }
  return {};
}

ValuePtr KotlinSemantics::LibraryCall(Resolver& resolver, ValuePtr callee, ExprRef call) const {
  if (callee->Is(ValueKind::kExternal) && LooksLikeClass(callee->text)) return callee;
  return NominalSemantics::LibraryCall(resolver, callee, call);
}

}  // namespace codelore::ingest::kotlin
