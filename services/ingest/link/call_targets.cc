#include "services/ingest/link/call_targets.h"

#include "absl/algorithm/container.h"

namespace codelore::ingest {
namespace {

class TargetFinder {
 public:
  TargetFinder(Resolver& resolver, ExprRef call) : resolver_(resolver), call_(call) {}

  CallOutcome Find() && {
    const Meaning callee = resolver_.Resolve(call_.target());
    for (const Candidate& candidate : callee.candidates) {
      const bool names_value =
          !candidate.holder || (candidate.is_alias && callee.candidates.size() == 1 &&
                                IsDeclaredCallable(candidate.value));
      if (!names_value) Add(candidate.holder, candidate.receiver, /*is_named=*/true);
      for (const ValuePtr value : Alternatives(candidate.value)) {
        AddValue(value, candidate.receiver, names_value);
      }
    }
    outcome_.may_be_unknown |=
        outcome_.targets.empty() && !outcome_.may_be_external && !outcome_.may_be_local;
    return std::move(outcome_);
  }

 private:
  static bool IsDeclaredCallable(ValuePtr value) {
    if (value->Is(ValueKind::kOverloads)) return true;
    return (value->Is(ValueKind::kFunction) || value->Is(ValueKind::kType)) && value->decl.node();
  }

  void AddValue(ValuePtr value, DeclRef receiver, bool is_named) {
    if (value->Is(ValueKind::kType)) return AddConstruction(value, is_named);
    if (!Functions(value).empty()) return AddFunctions(value, receiver, is_named);
    if (const ValuePtr callable = resolver_.Callable(value, call_)) {
      // The name is the object's; its call operator only runs.
      AddFunctions(callable, value->is_exact ? DeclRef{} : value->decl, /*is_named=*/false);
      outcome_.may_be_local |= is_named;
    } else if (is_named && !value->Is(ValueKind::kNull)) {
      (value->Is(ValueKind::kExternal) ? outcome_.may_be_external : outcome_.may_be_unknown) = true;
    }
  }

  void AddFunctions(ValuePtr callable, DeclRef receiver, bool is_named) {
    for (const ValuePtr chosen : resolver_.Choose(callable, call_)) {
      Add(resolver_.Definition(chosen, callable)->decl, receiver, is_named);
    }
  }

  void AddConstruction(ValuePtr type, bool is_named) {
    // In a language without constructors, a type is called only to convert a value to it.
    if (call_->kind == ExprKind::kCall && call_.file->semantics().rules().constructor.empty()) {
      outcome_.constructed = type->decl.node();
      outcome_.may_be_local = true;
      return;
    }
    const ValuePtr constructors = resolver_.Constructors(type, call_);
    const bool names_constructor =
        constructors != nullptr && type->decl.file->semantics().rules().calls_name_constructor;
    if (names_constructor) {
      outcome_.constructed = type->decl.node();
    } else {
      Add(type->decl, {}, is_named);
    }
    if (constructors != nullptr) AddFunctions(constructors, {}, is_named && names_constructor);
  }

  void Add(DeclRef decl, DeclRef receiver, bool is_named) {
    const uint64_t node = decl.node();
    if (node == 0) {
      if (is_named)
        (decl.file->is_prelude() ? outcome_.may_be_external : outcome_.may_be_local) = true;
      return;
    }
    const uint64_t receiver_type = DispatchType(decl, receiver);
    for (CallTarget& known : outcome_.targets) {
      if (known.node != node) continue;
      known.is_named |= is_named;
      // Receivers of several types: any override of the target may run.
      if (known.receiver_type != receiver_type) {
        known.receiver_type = resolver_.project().Owner({decl.file, decl->parent}).node();
      }
      return;
    }
    outcome_.targets.push_back({node, receiver_type, is_named});
  }

  Resolver& resolver_;
  const ExprRef call_;
  CallOutcome outcome_;
};

}  // namespace

bool CallOutcome::is_resolved() const {
  return !may_be_external && !may_be_unknown && !may_be_local &&
         absl::c_count_if(targets, [](const CallTarget& target) { return target.is_named; }) == 1;
}

CallOutcome FindCallTargets(Resolver& resolver, ExprRef call) {
  return TargetFinder(resolver, call).Find();
}

uint64_t DispatchType(DeclRef function, DeclRef receiver) {
  return function->flags & Decl::kNotVirtual ? 0 : receiver.node();
}

}  // namespace codelore::ingest
