// Extractor: control flow, local variables and smart casts.
#include "absl/strings/str_cat.h"
#include "services/ingest/languages/kotlin/extractor.h"

namespace codelore::ingest::kotlin {
namespace {

// How deep inside a condition a type test still makes a smart cast.
constexpr int kMaxConditionDepth = 8;

bool Leaves(Node branch) {
  if (branch.Is("block")) branch = branch.LastChild();
  return branch.Is("return_expression") || branch.Is("throw_expression") ||
         branch.text() == "continue" || branch.text() == "break";
}

}  // namespace

ExprId Extractor::Visit(Node node) {
  switch (node.kind()) {
    case Kind("import"):
      VisitImport(node);
      return 0;
    case Kind("class_declaration"):
    case Kind("object_declaration"):
    case Kind("companion_object"):
      VisitClass(node);
      return 0;
    case Kind("enum_entry"):
      VisitEnumEntry(node);
      return 0;
    case Kind("type_alias"):
      VisitTypeAlias(node);
      return 0;
    case Kind("function_declaration"):
    case Kind("secondary_constructor"):
    case Kind("anonymous_initializer"):
      VisitFunction(node);
      return 0;
    case Kind("property_declaration"):
      VisitProperty(node);
      return 0;
    case Kind("constructor_invocation"):
      VisitType(node.Child(0));
      VisitArguments(node.LastChild());
      return 0;
    case Kind("block"):
      return VisitInScope(node);
    case Kind("for_statement"):
      VisitFor(node);
      return 0;
    case Kind("while_statement"):
    case Kind("do_while_statement"):
      builder_.Branch(node);
      VisitChildren(node);
      return 0;
    case Kind("if_expression"):
      return VisitIf(node);
    case Kind("when_expression"):
      return VisitWhen(node);
    case Kind("try_expression"):
      return VisitTry(node);
    case Kind("assignment"): {
      const ExprId variable = builder_.Mention(Visit(node.Field("left")));
      builder_.SetContext(Visit(node.Field("right")), variable);
      return 0;
    }
    case Kind("return_expression"): {
      const Node result = node.LastChild();
      const ExprId value = result.IsField("label") ? 0 : Visit(result);
      // In a lambda, it may leave the function around it instead.
      if (builder_.decl(builder_.Enclosing(DeclKind::kFunction)).type) builder_.Return(value);
      return builder_.Null();
    }
    case Kind("throw_expression"):
      VisitChildren(node);
      return builder_.Null();
    case Kind("package_header"):
    case Kind("lambda_parameters"):
      return 0;
    default:
      return IsType(node) ? VisitType(node) : VisitExpression(node);
  }
}

ExprId Extractor::VisitChildren(Node node) {
  ExprId last = 0;
  for (const Node child : node.children()) last = Visit(child);
  return last;
}

ExprId Extractor::VisitInScope(Node node) {
  const auto in_block = builder_.Enter(builder_.AddScope());
  return VisitChildren(node);
}

// `target` is one variable, or several in brackets that take the value apart.
void Extractor::BindLocals(Node target, ExprId value, uint32_t position) {
  if (target.Is("multi_variable_declaration")) {
    int number = 0;
    for (const Node part : target.children()) {
      const std::string component = absl::StrCat("component", ++number);
      BindLocals(part, nominal::ImplicitCall(builder_, value, component), position);
    }
    return;
  }
  const ExprId type = VisitType(TypeBetween(target, 0));
  if (type == 0 && value != 0) value = builder_.Special(nominal::kWidened, value);
  builder_.Bind(target.Find("identifier").text(),
                {.type = type, .value = value, .position = position, .spaces = kValueSpace});
}

void Extractor::VisitFor(Node node) {
  builder_.Branch(node);
  const Node source = ChildAfter(node, Token("in"));
  const ExprId iterator = nominal::ImplicitCall(builder_, Visit(source), "iterator");
  const auto in_loop = builder_.Enter(builder_.AddScope());
  const Node single = node.Find("variable_declaration");
  BindLocals(single ? single : node.Find("multi_variable_declaration"),
             nominal::ImplicitCall(builder_, iterator, "next"), source.end());
  Visit(ChildAfter(node, Token(")")));
}

ExprId Extractor::VisitIf(Node node) {
  builder_.Branch(node);
  const Node condition = node.Field("condition");
  Visit(condition);
  const Node otherwise = ChildAfter(node, Token("else"));
  const Node then = ChildAfter(node, Token(")"));
  const auto visit_branch = [&](Node branch, bool outcome) {
    const auto in_branch = builder_.Enter(builder_.AddScope());
    Narrow(condition, outcome, condition.end());
    return Visit(branch);
  };
  const ExprId first = then == otherwise ? 0 : visit_branch(then, true);
  if (otherwise) return builder_.Union({first, visit_branch(otherwise, false)});
  if (Leaves(then)) Narrow(condition, false, node.end());
  return 0;
}

ExprId Extractor::VisitWhen(Node node) {
  const auto in_when = builder_.Enter(builder_.AddScope());
  const Node header = node.Find("when_subject");
  Node subject = header.LastChild();
  const ExprId value = Visit(subject);
  if (const Node variable = header.Find("variable_declaration")) {
    BindLocals(variable, value, header.end());
    subject = variable.Find("identifier");
  }
  Exprs results;
  for (const Node entry : node.children()) {
    if (!entry.Is("when_entry")) continue;
    const Node test = entry.Field("condition");
    if (test) builder_.Branch(entry);
    const auto in_entry = builder_.Enter(builder_.AddScope());
    const bool has_one_test = !entry.Child(1).IsField("condition");
    if (has_one_test && test.Is("type_test") && test.HasToken("is")) {
      SmartCast(subject, VisitType(test.LastChild()), test.end());
      results.push_back(Visit(entry.Child(1)));
      continue;
    }
    for (const Node part : entry.children()) {
      const ExprId result = Visit(part);
      if (!part.IsField("condition")) results.push_back(result);
      if (part == test && has_one_test && !header) Narrow(test, true, test.end());
    }
  }
  return builder_.Union(results);
}

ExprId Extractor::VisitTry(Node node) {
  Exprs results;
  for (const Node part : node.children()) {
    const auto in_part = builder_.Enter(builder_.AddScope());
    if (part.Is("catch_block")) {
      builder_.Branch(part);
      BindLocals(part, 0, part.start());
    }
    const ExprId value = Visit(part.Is("block") ? part : part.Find("block"));
    if (!part.Is("finally_block")) results.push_back(value);
  }
  return builder_.Union(results);
}

void Extractor::Narrow(Node condition, bool outcome, uint32_t position, int depth) {
  if (depth == kMaxConditionDepth) return;
  const uint32_t operation = condition.Field("operator").kind();
  if (condition.Is("parenthesized_expression")) {
    Narrow(condition.Child(0), outcome, position, depth + 1);
  } else if (operation == Token("!")) {
    Narrow(condition.Field("argument"), !outcome, position, depth + 1);
  } else if (operation == (outcome ? Token("&&") : Token("||"))) {
    Narrow(condition.Field("left"), outcome, position, depth + 1);
    Narrow(condition.Field("right"), outcome, position, depth + 1);
  } else if (condition.Is("is_expression") && condition.HasToken("is") == outcome) {
    const auto tested = tested_types_.find(condition.Field("right").start());
    if (tested != tested_types_.end()) SmartCast(condition.Field("left"), tested->second, position);
  }
}

void Extractor::SmartCast(Node subject, ExprId type, uint32_t position) {
  if (subject.text() == "this") return BindReceiver(builder_.Instance(type));
  if (!subject.Is("identifier")) return;
  const ExprId before = builder_.Identifier(subject.text(), position - 1, kValueSpace);
  builder_.Bind(subject.text(),
                {.value = builder_.Special(kSmartCast, before, {builder_.Instance(type)}),
                 .position = position,
                 .spaces = kValueSpace});
}

}  // namespace codelore::ingest::kotlin
