// Extractor: namespaces and using directives.
//
// A namespace's own members hide what its usings bring in, and those hide the namespaces around it.
// So each namespace is two scopes, with the scope of its usings between them.
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "services/ingest/languages/csharp/extractor.h"

namespace codelore::ingest::csharp {
namespace {

// A dotted name with more parts opens one scope for the rest.
constexpr int kMaxNamespaceScopes = 32;

}  // namespace

void Extractor::VisitCompilationUnit(Node unit) {
  builder_.ConfigureFileScope({.shared_as = ""});
  VisitNamespaceBody(unit);
}

void Extractor::VisitNamespaceBody(Node body) {
  const std::string outer_qualifier = qualifier_;
  const ScopeId outer_scope = namespace_scope_;
  // Where the usings' own names are looked up.
  ScopeId bare = builder_.scope();
  ScopeId usings = 0;
  ScopeId statements = 0;
  namespace_scope_ = bare;
  for (const Node child : body.children()) {
    if (child.Is("using_directive")) {
      const auto in_bare = builder_.Enter(bare);
      if (usings == 0) {
        usings = builder_.AddScope();
        const auto in_usings = builder_.Enter(usings);
        namespace_scope_ = builder_.AddScope({.shared_as = qualifier_});
      }
      VisitUsing(child, usings);
      continue;
    }
    const auto in_namespace = builder_.Enter(namespace_scope_);
    if (child.Is("file_scoped_namespace_declaration")) {
      bare = namespace_scope_ = OpenNamespace(child.Field("name"));
      usings = 0;
      builder_.SetExports(bare);
    } else if (child.Is("namespace_declaration")) {
      const std::string qualifier = qualifier_;
      const auto inside = builder_.Enter(OpenNamespace(child.Field("name")));
      VisitNamespaceBody(child.Field("body"));
      qualifier_ = qualifier;
    } else if (child.Is("global_statement")) {
      if (statements == 0) statements = builder_.AddScope();
      const auto in_statements = builder_.Enter(statements);
      VisitChildren(child);
    } else {
      Visit(child);
    }
  }
  qualifier_ = outer_qualifier;
  namespace_scope_ = outer_scope;
}

ScopeId Extractor::OpenNamespace(Node name) {
  ScopeId scope = builder_.scope();
  const std::string dotted = nominal::DottedName(name);
  for (const std::string_view part :
       absl::StrSplit(dotted, absl::MaxSplits('.', kMaxNamespaceScopes))) {
    absl::StrAppend(&qualifier_, ".", part);
    const auto in_outer = builder_.Enter(scope);
    scope = builder_.AddScope({.shared_as = qualifier_});
  }
  return scope;
}

void Extractor::VisitUsing(Node directive, ScopeId usings) {
  const Node alias = directive.Field("name");
  const Node target = directive.LastChild();
  const ExprId value = VisitType(target);
  if (target.Is("identifier") || target.Is("qualified_name")) {
    const std::string dotted = nominal::DottedName(target);
    std::string_view space = std::string_view(dotted).substr(0, dotted.find('<'));
    if (alias || directive.HasToken("static")) space = space.substr(0, space.rfind('.'));
    builder_.AddUse(UseKind::kImport, builder_.Special(kUsing, value, {}, space),
                    directive.start());
  }
  if (directive.HasToken("global")) {
    if (global_usings_ == 0) builder_.Publish(kGlobalUsings, global_usings_ = builder_.AddScope());
    usings = global_usings_;
  }
  builder_.Bind(alias ? alias.text() : kWildcard,
                {.value = value, .spaces = alias ? kTypeSpace : kAnySpace, .scope = usings});
}

}  // namespace codelore::ingest::csharp
