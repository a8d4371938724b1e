// Extractor: control flow and imports.
#include <string>

#include "absl/strings/str_replace.h"
#include "services/ingest/languages/python/extractor.h"

namespace codelore::ingest::python {
namespace {

bool AlwaysLeaves(Node block) {
  const Node last = block.LastChild();
  return last.Is("return_statement") || last.Is("raise_statement") ||
         last.Is("continue_statement") || last.Is("break_statement");
}

std::string ModuleName(Node name) {
  return absl::StrReplaceAll(name.text(), {{" ", ""}, {"\\", ""}, {"\r", ""}, {"\n", ""}});
}

}  // namespace

void Extractor::VisitChildren(Node node) {
  for (const Node child : node.children()) Visit(child);
}

bool Extractor::VisitStatement(Node node) {
  switch (node.kind()) {
    case Kind("function_definition"):
    case Kind("class_definition"):
      VisitDefinition(node, node);
      return true;
    case Kind("decorated_definition"):
      VisitDefinition(node.Field("definition"), node);
      return true;
    case Kind("type_alias_statement"): {
      const Node left = node.Field("left").Child(0);
      VisitTypeAlias(node, left.Is("generic_type") ? left.Child(0) : left,
                     left.Find("type_parameter"), node.Field("right"));
      return true;
    }
    case Kind("return_statement"):
      builder_.Return(node.Child(0) ? Visit(node.Child(0)) : builder_.Null());
      return true;
    case Kind("if_statement"):
      VisitIf(node);
      return true;
    case Kind("while_statement"):
    case Kind("elif_clause"):
      VisitBranch(node, node.Find("block"));
      Visit(node.Field("alternative"));
      return true;
    case Kind("else_clause"): {
      const auto conditional = builder_.Conditional(node);
      VisitChildren(node);
      return true;
    }
    case Kind("for_statement"):
      VisitFor(node);
      return true;
    case Kind("with_item"):
      VisitWithItem(node);
      return true;
    case Kind("except_clause"):
      VisitExcept(node);
      return true;
    case Kind("case_clause"): {
      builder_.Branch(node);
      const auto conditional = builder_.Conditional(node);
      VisitChildren(node);
      return true;
    }
    case Kind("case_pattern"):
      VisitPattern(node);
      return true;
    case Kind("assert_statement"): {
      VisitChildren(node);
      const auto rest_of_block = builder_.Conditional(node.parent());
      Narrow(node.Child(0), true, node.end());
      return true;
    }
    case Kind("import_statement"):
      VisitImport(node);
      return true;
    case Kind("import_from_statement"):
      VisitImportFrom(node);
      return true;
    case Kind("future_import_statement"):
      return true;
    case Kind("global_statement"):
    case Kind("nonlocal_statement"):
      VisitOuterNames(node);
      return true;
    default:
      return false;
  }
}

void Extractor::VisitIf(Node node) {
  const Node consequence = node.Field("consequence");
  VisitBranch(node, consequence);
  for (const Node child : node.children()) {
    if (child.IsField("alternative")) Visit(child);
  }
  if (AlwaysLeaves(consequence) && !node.Field("alternative")) {
    const auto rest_of_block = builder_.Conditional(node.parent());
    Narrow(node.Field("condition"), false, node.end());
  }
}

void Extractor::VisitBranch(Node clause, Node body) {
  builder_.Branch(clause);
  Visit(clause.Field("condition"));
  const auto conditional = builder_.Conditional(body);
  Narrow(clause.Field("condition"), true, body.start());
  Visit(body);
}

void Extractor::Narrow(Node condition, bool outcome, uint32_t position) {
  if (condition.Is("parenthesized_expression"))
    return Narrow(condition.Child(0), outcome, position);
  if (condition.Is("not_operator")) return Narrow(condition.Child(0), !outcome, position);
  if (condition.Is("boolean_operator") && condition.HasToken("and") == outcome) {
    // Only the last few operands, so that a long chain stays linear.
    Node operands = condition;
    for (int i = 0;
         i < 4 && operands.kind() == condition.kind() && operands.HasToken("and") == outcome; ++i) {
      Narrow(operands.Field("right"), outcome, position);
      operands = operands.Field("left");
    }
    if (!operands.Is("boolean_operator")) Narrow(operands, outcome, position);
    return;
  }
  if (!outcome || condition.Field("function").text() != "isinstance") return;
  const Node arguments = condition.Field("arguments");
  const Node variable = arguments.Child(0);
  if (!variable.Is("identifier") || variable.text() == body_->receiver) return;
  if (const ExprId value = InstanceOfAny(arguments.Child(1))) {
    builder_.Bind(variable.text(),
                  {.value = value, .position = position, .flags = Binding::kNarrows});
  }
}

// Records no uses: the classes have been visited already.
ExprId Extractor::InstanceOfAny(Node classes) {
  Exprs alternatives;
  if (classes.Is("tuple") || classes.Is("binary_operator") ||
      classes.Is("parenthesized_expression")) {
    for (const Node child : classes.children()) alternatives.push_back(InstanceOfAny(child));
    return builder_.Union(alternatives);
  }
  std::vector<std::string_view> members;
  for (; classes.Is("attribute"); classes = classes.Field("object")) {
    members.push_back(classes.Field("attribute").text());
  }
  if (!classes.Is("identifier")) return 0;
  ExprId type = builder_.Identifier(classes.text(), classes.start());
  for (; !members.empty(); members.pop_back()) type = builder_.Member(type, members.back());
  return builder_.Instance(type);
}

void Extractor::VisitFor(Node node) {
  builder_.Branch(node);
  const Node iterable = node.Field("right");
  const ExprId element = ElementOf(Visit(iterable), node.HasToken("async"));
  const auto conditional = builder_.Conditional(node);
  Assign(node.Field("left"), {.value = element, .position = iterable.end() + 1});
  Visit(node.Field("body"));
  Visit(node.Field("alternative"));
}

void Extractor::VisitWithItem(Node item) {
  const Node value = item.Child(0);
  if (!value.Is("as_pattern")) return VisitChildren(item);
  const bool is_async = item.parent().parent().HasToken("async");
  const ExprId entered = CallMethod(Visit(value.Child(0)), is_async ? "__aenter__" : "__enter__");
  Assign(value.Field("alias").Child(0), {.value = entered, .position = item.end()});
}

void Extractor::VisitExcept(Node clause) {
  builder_.Branch(clause);
  const auto conditional = builder_.Conditional(clause);
  for (const Node child : clause.children()) {
    if (child.Is("as_pattern")) {
      Visit(child.Child(0));
      Assign(child.Field("alias").Child(0),
             {.value = InstanceOfAny(child.Child(0)), .position = child.end()});
    } else {
      Visit(child);
    }
  }
}

void Extractor::VisitPattern(Node pattern) {
  const Node parent = pattern.parent();
  const bool is_capture = pattern.Is("dotted_name")
                              ? pattern.child_count() == 1 && !parent.Is("class_pattern")
                              : pattern.Is("identifier") && !parent.Is("keyword_pattern");
  if (is_capture) return AssignName(pattern, {.position = pattern.end()});
  ExprId named = 0;
  for (const Node child : pattern.children()) {
    if (!pattern.Is("dotted_name")) {
      VisitPattern(child);
    } else {
      named = builder_.Mention(named ? builder_.Member(named, child) : builder_.Identifier(child));
    }
  }
}

void Extractor::VisitImport(Node node) {
  for (const Node item : node.children()) {
    const Node alias = item.Field("alias");
    const Node name = alias ? item.Field("name") : item;
    const ExprId module =
        builder_.AddUse(UseKind::kImport, builder_.Module(ModuleName(name)), name.start());
    if (alias) {
      BindDefinition(alias.text(), module, node.end());
    } else {
      BindDefinition(name.Child(0).text(), builder_.Module(name.Child(0).text()), node.end());
    }
  }
}

void Extractor::VisitImportFrom(Node node) {
  const Node source = node.Field("module_name");
  const ExprId module = builder_.Module(ModuleName(source));
  builder_.AddUse(UseKind::kImport, module, source.start());
  for (const Node item : node.children()) {
    if (item.Is("wildcard_import")) builder_.Bind(kWildcard, {.value = module});
    if (!item.IsField("name")) continue;
    const Node alias = item.Field("alias");
    const Node name = alias ? item.Field("name") : item;
    const ExprId member = builder_.Mention(builder_.Member(module, name));
    builder_.AddUse(UseKind::kImportIfModule, member, name.start());
    BindDefinition((alias ? alias : name).text(), member, node.end());
  }
}

void Extractor::VisitOuterNames(Node node) {
  const Body* owner = body_->outer;
  while (owner != nullptr && owner->kind != Body::Kind::kFunction) owner = owner->outer;
  const ScopeId scope = node.Is("global_statement") || owner == nullptr ? kFileScope : owner->scope;
  for (const Node name : node.children()) body_->outer_names[name.text()] = scope;
}

}  // namespace codelore::ingest::python
