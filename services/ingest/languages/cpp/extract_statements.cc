// Extractor: statements, with their scopes and branches.
#include "services/ingest/languages/cpp/declarators.h"
#include "services/ingest/languages/cpp/extractor.h"

namespace codelore::ingest::cpp {

void Extractor::VisitChildren(Node node) {
  for (const Node child : node.children()) Visit(child);
}

bool Extractor::VisitStatementKind(Node node) {
  switch (node.kind()) {
    case Kind("if_statement"):
    case Kind("for_statement"):
    case Kind("while_statement"):
    case Kind("do_statement"):
      builder_.Branch(node);
      [[fallthrough]];
    case Kind("switch_statement"):
    case Kind("compound_statement"): {
      const auto inside = builder_.Enter(builder_.AddScope());
      // A block outside any function follows a head that did not parse. Its names are still local.
      const Body::Kind outer = std::exchange(body_.kind, Body::Kind::kFunction);
      VisitChildren(node);
      body_.kind = outer;
      return true;
    }
    case Kind("case_statement"):
      if (node.Field("value")) builder_.Branch(node);
      VisitChildren(node);
      return true;
    case Kind("for_range_loop"):
      VisitRangeFor(node);
      return true;
    case Kind("catch_clause"): {
      builder_.Branch(node);
      const auto inside = builder_.Enter(builder_.AddScope());
      VisitParameters(node.Field("parameters"), 0, nullptr);
      Visit(node.Field("body"));
      return true;
    }
    case Kind("return_statement"):
      if (node.Child(0)) builder_.Return(Visit(node.Child(0)));
      return true;
    case Kind("field_initializer"):
      VisitMemberInitializer(node);
      return true;
    default:
      return false;
  }
}

void Extractor::VisitRangeFor(Node node) {
  builder_.Branch(node);
  const auto inside = builder_.Enter(builder_.AddScope());
  Visit(node.Field("initializer"));
  const Node range = node.Field("right");
  const Node declarator = node.Field("declarator");
  const Node name = DeclaredName(declarator);
  const ExprId base = VisitType(node.Field("type"));
  const ExprId element = range.Is("initializer_list") ? builder_.FirstKnown(VisitArguments(range))
                                                      : builder_.Special(kElement, Visit(range));
  if (name.Is("structured_binding_declarator")) {
    BindParts(name, element, range.end());
  } else {
    locals_.insert(name.text());
    builder_.Bind(name.text(), {.type = base != 0 ? DeclaredType(base, declarator) : 0,
                                .value = builder_.Special(kDeduced, element),
                                .position = range.end(),
                                .spaces = kValueSpace});
  }
  Visit(node.Field("body"));
}

}  // namespace codelore::ingest::cpp
