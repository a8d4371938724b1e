// Extractor: statements, and the local names that they declare. A variable keeps the type that it
// was declared with, so plain assignments bind nothing.
#include "services/ingest/languages/go/extractor.h"

namespace codelore::ingest::go {

void Extractor::VisitChildren(Node node) {
  for (const Node child : node.children()) Visit(child);
}

bool Extractor::VisitStatement(Node node) {
  switch (node.kind()) {
    case Kind("package_clause"):
      VisitPackage(node);
      return true;
    case Kind("import_spec"):
      VisitImport(node);
      return true;
    case Kind("function_declaration"):
      VisitFunction(node);
      return true;
    case Kind("method_declaration"):
      VisitMethod(node);
      return true;
    case Kind("type_spec"):
    case Kind("type_alias"):
      VisitTypeSpec(node);
      return true;
    case Kind("const_declaration"):
      VisitConstants(node);
      return true;
    case Kind("var_spec"):
      VisitValueSpec(node);
      return true;
    case Kind("short_var_declaration"):
    case Kind("receive_statement"):
      VisitShortDeclaration(node);
      return true;
    case Kind("range_clause"):
      VisitRange(node);
      return true;
    case Kind("type_switch_statement"):
      VisitTypeSwitch(node);
      return true;
    case Kind("if_statement"):
    case Kind("for_statement"):
    case Kind("expression_case"):
    case Kind("communication_case"):
      builder_.Branch(node);
      [[fallthrough]];
    case Kind("block"):
    case Kind("default_case"):
    case Kind("expression_switch_statement"):
      VisitScoped(node);
      return true;
    default:
      return false;
  }
}

void Extractor::VisitScoped(Node node) {
  const auto inside = builder_.Enter(builder_.AddScope());
  VisitChildren(node);
}

void Extractor::VisitTypeSwitch(Node node) {
  const auto around = builder_.Enter(builder_.AddScope());
  Visit(node.Field("initializer"));
  const ExprId value = Visit(node.Field("value"));
  const Node alias = node.Field("alias").Child(0);
  for (const Node clause : node.children()) {
    if (!clause.Is("type_case") && !clause.Is("default_case")) continue;
    if (clause.Is("type_case")) builder_.Branch(clause);
    Exprs types;
    for (const Node type : clause.children()) {
      if (type.IsField("type")) types.push_back(type.text() == "nil" ? 0 : VisitType(type));
    }
    const auto inside = builder_.Enter(builder_.AddScope());
    BindLocal(alias, types.size() == 1 ? types[0] : 0, value, clause.start());
    Visit(clause.Find("statement_list"));
  }
}

void Extractor::VisitRange(Node clause) {
  if (!clause.HasToken(":=")) return VisitChildren(clause);
  const ExprId pair = builder_.Special(kRange, Visit(clause.Field("right")));
  uint16_t number = 0;
  for (const Node name : clause.Field("left").children()) {
    BindLocal(name, 0, builder_.Item(pair, number++), clause.end());
  }
}

void Extractor::VisitShortDeclaration(Node node) {
  if (!node.HasToken(":=")) return VisitChildren(node);
  const Node names = node.Field("left");
  const Exprs values = VisitValues(node.Field("right"), names.child_count());
  size_t number = 0;
  for (const Node name : names.children()) BindLocal(name, 0, values[number++], node.end());
}

Exprs Extractor::VisitValues(Node list, size_t count) {
  Exprs values = list.Is("expression_list") ? VisitEach(list) : Exprs{Visit(list)};
  if (count > 1 && values.size() == 1 && builder_.expr(values[0]).kind == ExprKind::kCall) {
    const ExprId results = values[0];
    values.clear();
    for (size_t i = 0; i < count; ++i) values.push_back(builder_.Item(results, i));
  }
  values.resize(count);
  return values;
}

void Extractor::BindLocal(Node name, ExprId type, ExprId value, uint32_t position) {
  // `:=` reuses a variable that its own scope has declared.
  if (name.text() == "_" || !locals_.emplace(builder_.scope(), name.text()).second) return;
  // After `f := g`, a call of f may be a call of g, but f may also be set to something else.
  const ExprKind kind = builder_.expr(value).kind;
  const bool copies_name = !type && (kind == ExprKind::kName || kind == ExprKind::kMember);
  builder_.Bind(name.text(),
                {.type = type,
                 .value = type ? 0 : value,
                 .position = position,
                 .variable = copies_name ? builder_.Declare(DeclKind::kVariable, name.text()) : 0});
}

}  // namespace codelore::ingest::go
