// Extractor: types as they are written. Primitive types and arrays are classes of the prelude,
// whose names start with a dollar sign.
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/java/extractor.h"

namespace codelore::ingest::java {
namespace {

bool IsAnnotation(Node node) { return node.Is("annotation") || node.Is("marker_annotation"); }

bool IsUnboundedWildcard(Node node) {
  return node.Is("wildcard") && (!node.LastChild() || IsAnnotation(node.LastChild()));
}

}  // namespace

ExprId Extractor::VisitType(Node node) {
  switch (node.kind()) {
    case Kind("void_type"):
    case Kind("integral_type"):
    case Kind("floating_point_type"):
    case Kind("boolean_type"):
      return builder_.Library(absl::StrCat("$", node.text()));
    case Kind("array_type"):
      return WithDimensions(VisitType(node.Field("element")), node.Field("dimensions"));
    case Kind("generic_type"): {
      const ExprId generic = VisitTypeName(node.Child(0));
      return builder_.Apply(generic, VisitTypeArguments(node.Find("type_arguments")));
    }
    case Kind("wildcard"):
      if (IsUnboundedWildcard(node)) return builder_.Library("Object");
      return VisitType(node.LastChild());
    case Kind("annotated_type"):
      for (const Node child : node.children()) {
        if (IsAnnotation(child)) VisitAnnotation(child);
      }
      return VisitType(node.LastChild());
    default:
      return node.text() == "var" ? 0 : VisitTypeName(node);
  }
}

ExprId Extractor::VisitTypeName(Node name) {
  switch (name.kind()) {
    case Kind("identifier"):
    case Kind("type_identifier"):
      return builder_.Identifier(name, kTypeSpace);
    case Kind("scoped_identifier"):
    case Kind("scoped_type_identifier"):
      return builder_.Member(VisitType(name.Child(0)), name.LastChild(), kTypeSpace);
    default:
      return 0;
  }
}

// With nothing but `?`, the type parameters stay unbound, so that they stand for their bounds.
Exprs Extractor::VisitTypeArguments(Node arguments) {
  Exprs types;
  bool says_something = false;
  for (const Node argument : arguments.children()) {
    types.push_back(VisitType(argument));
    says_something |= !IsUnboundedWildcard(argument);
  }
  return says_something ? types : Exprs();
}

Exprs Extractor::VisitTypeParameters(Node parameters) {
  Exprs declared;
  for (const Node parameter : parameters.children()) {
    Exprs bounds;
    for (const Node bound : parameter.Find("type_bound").children()) {
      bounds.push_back(VisitType(bound));
    }
    declared.push_back(builder_.TypeParameter(
        parameter.Find("type_identifier").text(),
        bounds.empty() ? builder_.Library("Object") : builder_.Intersection(bounds)));
  }
  return declared;
}

ExprId Extractor::ArrayOf(ExprId element) {
  return builder_.Apply(builder_.Library("$Array"), {element});
}

ExprId Extractor::WithDimensions(ExprId type, Node dimensions) {
  for (const Node token : dimensions.all_children()) {
    if (token.kind() == Token("[")) type = ArrayOf(type);
  }
  return type;
}

}  // namespace codelore::ingest::java
