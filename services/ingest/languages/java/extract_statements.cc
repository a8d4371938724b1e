// Extractor: statements, and the local variables that they declare.
#include "services/ingest/languages/java/extractor.h"

namespace codelore::ingest::java {

ExprId Extractor::Visit(Node node) {
  switch (node.kind()) {
    case Kind("import_declaration"):
      VisitImport(node);
      return 0;
    case Kind("class_declaration"):
    case Kind("interface_declaration"):
    case Kind("enum_declaration"):
    case Kind("record_declaration"):
    case Kind("annotation_type_declaration"):
      VisitClass(node);
      return 0;
    case Kind("method_declaration"):
    case Kind("constructor_declaration"):
    case Kind("compact_constructor_declaration"):
    case Kind("annotation_type_element_declaration"):
      VisitMethod(node);
      return 0;
    case Kind("field_declaration"):
    case Kind("constant_declaration"):
      VisitFields(node);
      return 0;
    case Kind("enum_constant"):
      VisitEnumConstant(node);
      return 0;
    case Kind("annotation"):
    case Kind("marker_annotation"):
      VisitAnnotation(node);
      return 0;
    case Kind("element_value_pair"):
      return Visit(node.Field("value"));
    case Kind("local_variable_declaration"):
      VisitLocals(node);
      return 0;
    case Kind("resource"):
      if (!node.Field("name")) return Visit(node.Child(0));
      BindLocal(node.Field("name"), VisitType(node.Field("type")), Visit(node.Field("value")));
      return 0;
    case Kind("catch_formal_parameter"):
      VisitCatchParameter(node);
      return 0;
    case Kind("enhanced_for_statement"):
      VisitForEach(node);
      return 0;
    case Kind("for_statement"):
    case Kind("catch_clause"):
      builder_.Branch(node);
      [[fallthrough]];
    case Kind("block"):
    case Kind("try_with_resources_statement"):
      VisitInScope(node);
      return 0;
    case Kind("if_statement"):
    case Kind("while_statement"):
    case Kind("do_statement"):
      builder_.Branch(node);
      VisitChildren(node);
      return 0;
    case Kind("return_statement"):
      builder_.Return(Visit(node.Child(0)));
      return 0;
    case Kind("expression_statement"):
      return Visit(node.Child(0));
    case Kind("labeled_statement"):
      return Visit(node.Child(1));
    case Kind("explicit_constructor_invocation"):
      VisitConstructorCall(node);
      return 0;
    case Kind("switch_expression"):
      return VisitSwitch(node);
    case Kind("type_pattern"):
    case Kind("record_pattern"):
    case Kind("record_pattern_component"):
      VisitPattern(node);
      return 0;
    case Kind("package_declaration"):
    case Kind("module_declaration"):
    case Kind("break_statement"):
    case Kind("continue_statement"):
      return 0;
    default:
      return VisitExpression(node);
  }
}

void Extractor::VisitChildren(Node node) {
  for (const Node child : node.children()) Visit(child);
}

void Extractor::VisitInScope(Node node) {
  const auto in_block = builder_.Enter(builder_.AddScope());
  VisitChildren(node);
}

void Extractor::BindLocal(Node name, ExprId type, ExprId value) {
  if (type == 0 && value != 0) value = builder_.Special(nominal::kWidened, value);
  builder_.Bind(name.text(),
                {.type = type, .value = value, .position = name.end(), .spaces = kValueSpace});
}

void Extractor::VisitLocals(Node node) {
  VisitModifiers(node);
  const ExprId type = VisitType(node.Field("type"));
  for (const Node declarator : node.children()) {
    if (!declarator.IsField("declarator")) continue;
    const ExprId value = Visit(declarator.Field("value"));
    BindLocal(declarator.Field("name"), WithDimensions(type, declarator.Field("dimensions")),
              value);
  }
}

void Extractor::VisitForEach(Node node) {
  builder_.Branch(node);
  const ExprId sequence = Visit(node.Field("value"));
  const ExprId type = WithDimensions(VisitType(node.Field("type")), node.Field("dimensions"));
  const ExprId iterator = type ? 0 : nominal::ImplicitCall(builder_, sequence, "iterator");
  const auto in_loop = builder_.Enter(builder_.AddScope());
  BindLocal(node.Field("name"), type, nominal::ImplicitCall(builder_, iterator, "next"));
  Visit(node.Field("body"));
}

void Extractor::VisitCatchParameter(Node node) {
  Exprs types;
  for (const Node type : node.Find("catch_type").children()) types.push_back(VisitType(type));
  BindLocal(node.Field("name"), builder_.Union(types), 0);
}

// A pattern's variable is taken to last until its block ends or its name is declared again.
void Extractor::VisitPattern(Node node) {
  const ExprId type = VisitType(node.Child(0));
  if (node.Is("record_pattern")) return VisitChildren(node.Find("record_pattern_body"));
  BindLocal(node.Child(1), type, 0);
}

ExprId Extractor::VisitSwitch(Node node) {
  const ExprId subject = Visit(node.Field("condition"));
  const auto in_switch = builder_.Enter(builder_.AddScope());
  Exprs results;
  for (const Node arm : node.Field("body").children()) {
    for (const Node part : arm.children()) {
      if (part.Is("switch_label")) {
        VisitSwitchLabel(part, subject);
        continue;
      }
      const ExprId result = Visit(part);
      if (arm.Is("switch_rule") && !part.Is("throw_statement")) results.push_back(result);
    }
  }
  return builder_.Union(results);
}

void Extractor::VisitSwitchLabel(Node label, ExprId subject) {
  if (label.Child(0)) builder_.Branch(label);
  for (const Node test : label.children()) {
    if (!test.Is("identifier")) {
      Visit(test);
      continue;
    }
    // A constant that is in scope, or else one of the subject's enum.
    const ExprId constant =
        builder_.FirstKnown({builder_.Identifier(test.text(), test.start(), kValueSpace),
                             builder_.Member(subject, test.text(), kValueSpace)});
    builder_.AddUse(UseKind::kMention, constant, test.start());
  }
}

}  // namespace codelore::ingest::java
