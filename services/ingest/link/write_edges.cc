#include "absl/algorithm/container.h"
#include "absl/container/flat_hash_set.h"
#include "proto/v1/code.pb.h"
#include "services/ingest/link/call_targets.h"
#include "services/ingest/link/file_graph.h"
#include "services/ingest/link/hierarchy.h"
#include "services/ingest/link/package_names.h"
#include "services/ingest/link/resolver.h"

namespace codelore::ingest {
namespace {

using Decls = absl::InlinedVector<DeclRef, 2>;

// The declarations that a name stands for. Nothing is added for a value that was merely computed.
void AddNamed(Resolver& resolver, const Candidate& candidate, Decls& out) {
  const auto add = [&](DeclRef decl) {
    if (decl.node() != 0 && !absl::c_linear_search(out, decl)) out.push_back(decl);
  };
  if (candidate.holder) return add(candidate.holder);
  const ValuePtr value = candidate.value;
  for (const ValuePtr function : Functions(value)) add(resolver.Definition(function, value)->decl);
  const bool is_object = value->Is(ValueKind::kInstance) && value->decl->kind == DeclKind::kObject;
  if (value->Is(ValueKind::kType) || value->Is(ValueKind::kModule) || is_object) add(value->decl);
}

class EdgeWriter {
 public:
  EdgeWriter(Project& project, v1::FileGraph& graph)
      : resolver_(project), file_(project.linked()), graph_(graph) {}

  void Write() {
    const FileFacts& facts = file_.facts();
    for (const Use& use : facts.uses) {
      resolver_.Refuel();
      if (use.kind == UseKind::kCall) {
        WriteCall(use);
      } else if (use.kind == UseKind::kImport || use.kind == UseKind::kImportIfModule) {
        WriteImport(use);
      } else {
        WriteReference(use);
      }
    }
    for (SymbolIndex index = 1; index < facts.symbols.size(); ++index) {
      resolver_.Refuel();
      WriteHierarchy(index);
      AdoptExtensionMember(index);
    }
    for (const Dependency& dependency : facts.dependencies) WriteDependency(dependency);
  }

 private:
  v1::Link& AddLink(v1::EdgeKind kind, SymbolIndex from, uint64_t to, const Use& at,
                    bool is_resolved = true) {
    v1::Link& link = *graph_.add_links();
    link.set_kind(kind);
    link.set_from(from);
    link.set_to(to);
    link.set_line(at.line);
    link.set_column(at.column);
    link.set_certainty(is_resolved ? v1::CERTAINTY_RESOLVED : v1::CERTAINTY_POSSIBLE);
    return link;
  }

  void WriteCall(const Use& use) {
    const ExprRef call = {&file_, use.expr};
    const CallOutcome outcome = FindCallTargets(resolver_, call);
    for (const CallTarget& target : outcome.targets) {
      AddLink(v1::EDGE_KIND_CALLS, use.function, target.node, use,
              target.is_named && outcome.is_resolved())
          .set_receiver_type(target.receiver_type);
    }
    if (outcome.constructed) AddLink(v1::EDGE_KIND_REFERENCES, use.owner, outcome.constructed, use);
    if (!outcome.targets.empty()) return;
    if (outcome.may_be_unknown) return WriteUnresolved(use, call.target());
    if (outcome.may_be_external) {
      v1::Symbol& caller = *graph_.mutable_symbols(use.function);
      caller.set_external_calls(caller.external_calls() + 1);
    }
  }

  void WriteUnresolved(const Use& use, ExprRef callee) {
    // A language may wrap a name in an operation of the same name.
    while (callee->kind == ExprKind::kApply ||
           (callee->kind == ExprKind::kSpecial && callee->name != 0 &&
            callee->name == callee.target()->name)) {
      callee = callee.target();
    }
    if (callee.name().text.empty() || IsVariableOfFunction(callee)) return;
    v1::UnresolvedCall& call = *graph_.add_unresolved();
    call.set_from(use.function);
    call.set_name(callee.name().text);
    call.set_line(use.line);
    call.set_column(use.column);
    if (callee->kind != ExprKind::kMember) return;
    const ValuePtr receiver = resolver_.Evaluate(callee.target());
    const auto is_open = [](ValuePtr value) {
      return value->kind <= ValueKind::kNull || value->Is(ValueKind::kParameter) ||
             (value->Is(ValueKind::kInstance) && !value->is_exact);
    };
    call.set_may_guess(absl::c_any_of(Alternatives(receiver), is_open) &&
                       !resolver_.project().IsLibraryMemberName(file_.semantics(), callee.name()));
  }

  // Calling a parameter or local says nothing about the functions that share its name.
  bool IsVariableOfFunction(ExprRef callee) const {
    if (callee->kind != ExprKind::kName || callee->items.size == 0) return false;
    const Binding& binding = file_.facts().bindings[callee->items.begin];
    return file_.facts().scopes[binding.scope].flags & Scope::kNested;
  }

  void WriteReference(const Use& use) {
    const Meaning meaning = resolver_.Resolve({&file_, use.expr});
    Decls named;
    bool is_certain = true;
    for (const Candidate& candidate : meaning.candidates) {
      AddNamed(resolver_, candidate, named);
      is_certain &= candidate.holder || candidate.value->decl ||
                    candidate.value->Is(ValueKind::kOverloads) ||
                    candidate.value->Is(ValueKind::kNull);
    }
    for (const DeclRef decl : named) {
      if (decl.node() == graph_.symbols(use.owner).id() && decl->kind != DeclKind::kFunction)
        continue;
      AddLink(v1::EDGE_KIND_REFERENCES, use.owner, decl.node(), use,
              is_certain && named.size() == 1);
      const bool may_run = use.kind == UseKind::kValue || (decl->flags & Decl::kGetter);
      if (may_run && decl->kind == DeclKind::kFunction) {
        AddLink(v1::EDGE_KIND_CALLS, use.function, decl.node(), use, /*is_resolved=*/false)
            .set_receiver_type(DispatchType(decl, meaning.candidates[0].receiver));
      }
    }
  }

  void WriteImport(const Use& use) {
    const ValuePtr imported = resolver_.Evaluate({&file_, use.expr});
    const auto add = [&](uint64_t to) {
      if (to != file_.id() && imported_.insert(to).second)
        AddLink(v1::EDGE_KIND_IMPORTS, 0, to, use);
    };
    for (const ValuePtr value : Alternatives(imported)) {
      if (use.kind == UseKind::kImportIfModule && !value->Is(ValueKind::kModule)) continue;
      const std::string_view ecosystem = file_.semantics().rules().ecosystem;
      if (value->Is(ValueKind::kExternal) && !value->text.empty()) {
        add(Mention(ecosystem, DeclaredPackageName(resolver_.project(), ecosystem, value->text))
                .id());
      }
      for (const File* file : file_.semantics().ImportedFiles(resolver_, value)) {
        if (!file->is_prelude()) {
          add(file->id());
        } else if (use.kind == UseKind::kImport) {
          add(Mention(ecosystem, file->path().substr(file->path().find('/') + 1)).id());
        }
      }
    }
  }

  void WriteHierarchy(SymbolIndex index) {
    const Symbol& symbol = file_.facts().symbols[index];
    const DeclRef type = {&file_, symbol.decl};
    if (type->kind != DeclKind::kClass && type->kind != DeclKind::kInterface &&
        type->kind != DeclKind::kObject) {
      return;
    }
    const Hierarchy hierarchy = FindHierarchy(resolver_, type);
    const Use at = {.line = symbol.start_line};
    for (const uint64_t base : hierarchy.extends) AddLink(v1::EDGE_KIND_EXTENDS, index, base, at);
    for (const uint64_t base : hierarchy.implements)
      AddLink(v1::EDGE_KIND_IMPLEMENTS, index, base, at);
    for (const auto& [method, base] : hierarchy.overrides) {
      v1::Override& added = *graph_.add_overrides();
      added.set_type(type.node());
      added.set_method(method);
      added.set_base(base);
    }
  }

  void AdoptExtensionMember(SymbolIndex index) {
    const DeclRef member = {&file_, file_.facts().symbols[index].decl};
    ScopeRef scope = {&file_, member->parent};
    while (scope->owner == 0 && scope->parent != 0) scope.id = scope->parent;
    const DeclRef owner = resolver_.project().Owner(scope);
    if (!owner || owner->kind != DeclKind::kExtension) return;
    if (const uint64_t type = resolver_.Self(owner)->decl.node()) {
      graph_.mutable_symbols(index)->set_parent(type);
    }
  }

  void WriteDependency(const Dependency& dependency) {
    const FileFacts& facts = file_.facts();
    v1::PackageMention& package =
        Mention(facts.name(dependency.ecosystem).text, facts.name(dependency.name).text);
    if (package.declared_version().empty()) {
      package.set_declared_version(facts.name(dependency.declared_version).text);
    }
    if (package.locked_version().empty()) {
      package.set_locked_version(facts.name(dependency.locked_version).text);
    }
    if (dependency.line != 0 && imported_.insert(package.id()).second) {
      AddLink(v1::EDGE_KIND_DEPENDS_ON, 0, package.id(), {.line = dependency.line});
    }
  }

  v1::PackageMention& Mention(std::string_view ecosystem, std::string_view name) {
    const uint64_t id = Hash64(name, Hash64(ecosystem));
    v1::PackageMention*& package = packages_[id];
    if (package == nullptr) {
      package = graph_.add_packages();
      package->set_id(id);
      package->set_ecosystem(ecosystem);
      package->set_name(name);
    }
    return *package;
  }

  Resolver resolver_;
  const File& file_;
  v1::FileGraph& graph_;
  // The files and packages that the file has an edge to.
  absl::flat_hash_set<uint64_t> imported_;
  absl::flat_hash_map<uint64_t, v1::PackageMention*> packages_;
};

}  // namespace

void WriteEdges(Project& project, v1::FileGraph& graph) { EdgeWriter(project, graph).Write(); }

}  // namespace codelore::ingest
