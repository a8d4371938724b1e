#include "services/ingest/link/arguments.h"

#include "absl/algorithm/container.h"

namespace codelore::ingest {
namespace {

// The first parameter for which `matches(parameter, position)` holds.
template <typename Predicate>
ExprRef FindParameter(ValuePtr function, Predicate matches) {
  const DeclRef decl = function->decl;
  size_t position = 0;
  for (const ExprId id : decl.file->facts().list(decl->parameters)) {
    const ExprRef parameter = {decl.file, id, function->env};
    if (matches(parameter, position++)) return parameter;
  }
  return {decl.file, 0, function->env};
}

bool HasKind(ExprRef parameter, ParameterKind kind) {
  return parameter->number == static_cast<uint16_t>(kind);
}

}  // namespace

ExprRef ParameterAt(ValuePtr function, size_t position) {
  return FindParameter(function, [&](ExprRef parameter, size_t at) {
    return at == position || HasKind(parameter, ParameterKind::kVariadic);
  });
}

ExprRef ParameterFor(ValuePtr function, ExprRef call, size_t argument) {
  const ExprRef given = call.At(call.items()[argument]);
  if (given->kind != ExprKind::kNamedArgument) return ParameterAt(function, argument);
  // Without a name it is a trailing lambda, which goes to the last parameter.
  if (given->name == 0) return ParameterAt(function, function->decl->parameters.size - 1);
  return FindParameter(function, [&](ExprRef parameter, size_t) {
    return parameter.name().hash == given.name().hash;
  });
}

bool IsVariadic(ValuePtr function) {
  return FindParameter(function, [](ExprRef parameter, size_t) {
           return HasKind(parameter, ParameterKind::kVariadic);
         }).id != 0;
}

bool AcceptsArguments(ValuePtr function, ExprRef call) {
  const std::span<const ExprId> arguments = call.items();
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (call.At(arguments[i])->kind == ExprKind::kSpread) return true;
    if (ParameterFor(function, call, i).id == 0 && !IsVariadic(function)) return false;
  }
  size_t required = 0;
  FindParameter(function, [&](ExprRef parameter, size_t) {
    required += HasKind(parameter, ParameterKind::kRequired);
    return false;
  });
  return arguments.size() >= required;
}

bool TakesContext(ExprRef argument) {
  if (argument->kind == ExprKind::kNamedArgument) argument = argument.target();
  return argument->kind == ExprKind::kDecl;
}

}  // namespace codelore::ingest
