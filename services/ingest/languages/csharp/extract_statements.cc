// Extractor: statements, and the local variables that they, patterns and queries declare.
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/csharp/extractor.h"

namespace codelore::ingest::csharp {

ExprId Extractor::Visit(Node node) {
  switch (node.kind()) {
    case Kind("class_declaration"):
    case Kind("struct_declaration"):
    case Kind("record_declaration"):
    case Kind("interface_declaration"):
    case Kind("enum_declaration"):
      VisitClass(node);
      return 0;
    case Kind("delegate_declaration"):
      VisitDelegate(node);
      return 0;
    case Kind("method_declaration"):
    case Kind("constructor_declaration"):
    case Kind("destructor_declaration"):
    case Kind("operator_declaration"):
    case Kind("conversion_operator_declaration"):
    case Kind("indexer_declaration"):
    case Kind("local_function_statement"):
      VisitMethod(node);
      return 0;
    case Kind("property_declaration"):
    case Kind("event_declaration"):
      VisitProperty(node);
      return 0;
    case Kind("field_declaration"):
    case Kind("event_field_declaration"):
    case Kind("enum_member_declaration"):
      VisitFields(node);
      return 0;
    case Kind("attribute"): {
      const Node name = node.Field("name");
      if (name.Is("identifier") && !name.text().ends_with("Attribute")) {
        const std::string whole = absl::StrCat(name.text(), "Attribute");
        builder_.AddUse(UseKind::kMention, builder_.Identifier(whole, name.start(), kTypeSpace),
                        name.start());
      } else {
        VisitType(name);
      }
      for (const Node argument : node.Find("attribute_argument_list").children()) {
        Visit(LastOperand(argument));
      }
      return 0;
    }
    case Kind("variable_declaration"):
      VisitLocals(node);
      return 0;
    case Kind("foreach_statement"):
      VisitForEach(node);
      return 0;
    case Kind("for_statement"):
    case Kind("catch_clause"):
      builder_.Branch(node);
      [[fallthrough]];
    case Kind("block"):
    case Kind("using_statement"):
    case Kind("fixed_statement"):
    case Kind("switch_body"):
    case Kind("query_expression"):
      VisitInScope(node);
      return 0;
    case Kind("if_statement"):
    case Kind("while_statement"):
    case Kind("do_statement"):
    case Kind("switch_section"):
      if (!node.HasToken("default")) builder_.Branch(node);
      VisitChildren(node);
      return 0;
    case Kind("return_statement"):
      builder_.Return(
          VisitAs(LastOperand(node), builder_.decl(builder_.Enclosing(DeclKind::kFunction)).type));
      return 0;
    case Kind("labeled_statement"):
      return Visit(node.Child(1));
    case Kind("catch_declaration"):
    case Kind("declaration_pattern"):
    case Kind("recursive_pattern"):
    case Kind("type_pattern"):
    case Kind("var_pattern"):
    case Kind("list_pattern"):
      VisitPattern(node);
      return 0;
    case Kind("constant_pattern"):
      return VisitQualifier(node.Child(0));
    case Kind("subpattern"):
      return Visit(node.LastChild());
    case Kind("from_clause"):
    case Kind("join_clause"):
    case Kind("let_clause"):
      VisitQueryClause(node);
      return 0;
    case Kind("preproc_pragma"):
    case Kind("goto_statement"):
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

// `target` is a name, or names in brackets that take a tuple apart.
void Extractor::BindLocal(Node target, ExprId type, ExprId value) {
  switch (target.kind()) {
    case Kind("identifier"):
      if (type == 0 && value != 0) value = builder_.Special(nominal::kWidened, value);
      return builder_.Bind(
          target.text(),
          {.type = type, .value = value, .position = target.end(), .spaces = kMemberSpaces});
    case Kind("declaration_expression"):
      return BindLocal(target.Field("name"), VisitType(target.Field("type")), value);
    case Kind("tuple_pattern"):
    case Kind("tuple_expression"): {
      uint16_t number = 0;
      for (const Node child : target.children()) {
        const Node part = child.Is("argument") ? child.LastChild() : child;
        const ExprId item = builder_.Item(value, number++);
        if (target.Is("tuple_pattern") || part.Is("declaration_expression")) {
          BindLocal(part, 0, item);
        } else {
          builder_.Mention(Visit(part));
        }
      }
      return;
    }
    default:
      return;
  }
}

void Extractor::VisitLocals(Node declaration) {
  const ExprId type = VisitType(declaration.Field("type"));
  for (const Node declarator : declaration.children()) {
    if (!declarator.Is("variable_declarator")) continue;
    const ExprId value = VisitAs(InitialValue(declarator), type);
    BindLocal(declarator.Child(0), type, value);
  }
}

void Extractor::VisitForEach(Node node) {
  builder_.Branch(node);
  const ExprId sequence = Visit(node.Field("right"));
  const ExprId type = VisitType(node.Field("type"));
  const auto in_loop = builder_.Enter(builder_.AddScope());
  BindLocal(node.Field("left"), type, type ? 0 : ElementOf(sequence));
  Visit(node.Field("body"));
}

// A pattern's variable is taken to last until its block ends or its name is declared again.
void Extractor::VisitPattern(Node node) {
  BindLocal(node.Field("name"), VisitType(node.Field("type")), 0);
  for (const Node child : node.children()) {
    if (!child.IsField("name") && !child.IsField("type")) Visit(child);
  }
}

void Extractor::VisitQueryClause(Node node) {
  const Node type = node.Field("type");
  const uint32_t name_at = type ? 1 : 0;
  const ExprId source = Visit(node.Child(name_at + 1));
  BindLocal(node.Child(name_at), VisitType(type),
            node.Is("let_clause") ? source : ElementOf(source));
  // The keys of a join.
  Visit(node.Child(name_at + 2));
  Visit(node.Child(name_at + 3));
}

ExprId Extractor::ElementOf(ExprId sequence) {
  const ExprId enumerator = nominal::ImplicitCall(builder_, sequence, "GetEnumerator");
  return enumerator ? builder_.Member(enumerator, "Current", kValueSpace) : 0;
}

}  // namespace codelore::ingest::csharp
