// Extractor: the file, its statements, and what conditions prove.
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

// Each operand of `a && b && …` is narrowed by at most this many before it.
constexpr int kMaxConjuncts = 8;

}  // namespace

void Extractor::VisitProgram() {
  exports_ = builder_.AddScope();
  builder_.SetExports(exports_);
  builder_.SetFileDocstring(FileComment(program_));
  if (!is_typed_) BindDocTypes(builder_, program_);
  VisitChildren(program_);
  FinishSignatures();
  FinishNamespaces();
  FinishAssignments();
  FinishExports();
}

ExprId Extractor::Visit(Node node) {
  if (!node || VisitStatement(node)) return 0;
  return VisitExpression(node);
}

void Extractor::VisitChildren(Node node) {
  for (const Node child : node.children()) Visit(child);
}

bool Extractor::VisitStatement(Node node) {
  switch (node.kind()) {
    case Kind("import_statement"):
    case Kind("import_alias"):
      VisitImport(node);
      break;
    case Kind("export_statement"):
      VisitExport(node);
      break;
    case Kind("ambient_declaration"):
      VisitAmbient(node);
      break;
    case Kind("internal_module"):
    case Kind("module"):
      VisitNamespace(node);
      break;
    case Kind("lexical_declaration"):
    case Kind("variable_declaration"):
    case Kind("using_declaration"):
      VisitVariables(node);
      break;
    case Kind("function_declaration"):
    case Kind("generator_function_declaration"):
    case Kind("function_signature"):
      VisitFunctionDeclaration(node);
      break;
    case Kind("class_declaration"):
    case Kind("abstract_class_declaration"): {
      const Naming naming = NamingOf(node, node.Field("name"));
      VisitClass(node, &naming);
      break;
    }
    case Kind("interface_declaration"):
      VisitInterface(node);
      break;
    case Kind("type_alias_declaration"):
      VisitAlias(node);
      break;
    case Kind("enum_declaration"):
      VisitEnum(node);
      break;
    case Kind("decorator"):
      VisitDecorator(node);
      break;
    case Kind("for_statement"):
    case Kind("while_statement"):
    case Kind("do_statement"):
      builder_.Branch(node);
      [[fallthrough]];
    case Kind("statement_block"):
    case Kind("switch_body"):
      VisitBlock(node);
      break;
    case Kind("switch_case"):
      builder_.Branch(node);
      VisitChildren(node);
      break;
    case Kind("if_statement"):
      VisitIf(node);
      break;
    case Kind("for_in_statement"):
      VisitForIn(node);
      break;
    case Kind("catch_clause"):
      VisitCatch(node);
      break;
    case Kind("return_statement"):
      Return(node.Child(0) ? Visit(node.Child(0)) : builder_.Null());
      break;
    default:
      return false;
  }
  return true;
}

void Extractor::VisitBlock(Node node) {
  const auto inside = builder_.Enter(builder_.AddScope());
  VisitChildren(node);
}

void Extractor::VisitIf(Node node) {
  const Node condition = node.Field("condition");
  const Node consequence = node.Field("consequence");
  builder_.Branch(node);
  Visit(condition);
  VisitWhen(condition, true, consequence);
  VisitWhen(condition, false, node.Field("alternative"));
  if (AlwaysLeaves(consequence)) {
    const auto rest = builder_.Conditional(node.parent());
    Narrow(condition, false, node.end());
  }
}

ExprId Extractor::VisitWhen(Node condition, bool outcome, Node branch) {
  if (!branch) return 0;
  {
    const auto region = builder_.Conditional(branch);
    Narrow(condition, outcome, branch.start());
  }
  return Visit(branch);
}

void Extractor::Narrow(Node condition, bool outcome, uint32_t position) {
  condition = Unwrapped(condition);
  for (int conjuncts = 0; condition.HasToken("&&") || condition.HasToken("||"); ++conjuncts) {
    if (condition.HasToken("&&") != outcome || conjuncts == kMaxConjuncts) return;
    Narrow(condition.Field("right"), outcome, position);
    condition = Unwrapped(condition.Field("left"));
  }
  if (condition.Is("unary_expression") && condition.HasToken("!")) {
    return Narrow(condition.Field("argument"), !outcome, position);
  }
  const bool is_instanceof = condition.HasToken("instanceof");
  const Node name = is_instanceof ? condition.Field("left") : condition.Field("arguments").Child(0);
  if (!outcome || !name.Is("identifier")) return;
  const auto proof = guards_.find(name.start());
  if (proof == guards_.end()) return;
  const ExprId before = builder_.Identifier(name.text(), name.start(), kValueSpace);
  const ExprId narrowed = is_instanceof
                              ? Operate(kNarrowed, before, {Operate(kConstructed, proof->second)})
                              : Operate(kGuarded, before, {proof->second});
  builder_.Bind(
      name.text(),
      {.value = narrowed, .position = position, .flags = Binding::kNarrows, .spaces = kValueSpace});
}

void Extractor::VisitForIn(Node node) {
  builder_.Branch(node);
  const ExprId source = Visit(node.Field("right"));
  ExprId element =
      node.HasToken("of") ? Operate(kElement, source) : builder_.LibraryValue("String");
  if (node.HasToken("await")) element = Await(element);
  const auto inside = builder_.Enter(builder_.AddScope());
  BindPattern(node.Field("left"), {element},
              {node.HasToken("var") ? body_.scope : builder_.scope(), none_});
  Visit(node.Field("body"));
}

void Extractor::VisitCatch(Node node) {
  builder_.Branch(node);
  const auto inside = builder_.Enter(builder_.AddScope());
  BindPattern(node.Field("parameter"), {}, {builder_.scope(), none_});
  VisitChildren(node.Field("body"));
}

}  // namespace codelore::ingest::typescript
