// Extractor: assignments, and the variables, fields and types that they declare.
#include <string>

#include "services/ingest/languages/python/annotations.h"
#include "services/ingest/languages/python/extractor.h"

namespace codelore::ingest::python {
namespace {

bool Names(Node expression, std::string_view name) {
  return (expression.Is("attribute") ? expression.Field("attribute") : expression).text() == name;
}

}  // namespace

ExprId Extractor::VisitAssignment(Node node) {
  const Node left = node.Field("left");
  const Node right = node.Field("right");
  if (body_->kind == Body::Kind::kModule && left.text() == kExportedName) NoteExports(node);
  if (node.Is("augmented_assignment")) {
    builder_.Mention(Visit(left));
    return Visit(right);
  }
  if (body_->kind != Body::Kind::kFunction && left.Is("identifier") && VisitTypeAssignment(node)) {
    return 0;
  }
  const ExprId type = VisitAnnotation(node.Field("type"));
  const ExprId value = Visit(right);
  Assign(left, {value, node.end(), node.parent().Is("expression_statement") ? node.parent() : node,
                type});
  return value;
}

// Returns whether the assignment declares a type variable or an alias.
bool Extractor::VisitTypeAssignment(Node node) {
  const Node name = node.Field("left");
  const Node right = node.Field("right");
  const Node generic = right.Field("value");
  const Node form = generic.Is("attribute") ? generic.Field("attribute") : generic;
  if (Names(node.Field("type").Child(0), "TypeAlias") ||
      (right.Is("subscript") && IsSpecialForm(form.text()))) {
    VisitTypeAlias(node, name, node.Find("type_parameter"), right);
    return true;
  }
  if (!Names(right.Field("function"), "TypeVar")) return false;
  const DeclId id = builder_.Declare(DeclKind::kTypeParameter, name.text());
  Describe(id, SymbolKind::kType, node, name, node.Field("body"));
  for (const Node argument : right.Field("arguments").children()) {
    if (argument.Field("name").text() == "bound") {
      builder_.decl(id).type = VisitAnnotation(argument.Field("value"));
    }
  }
  BindDefinition(name.text(), builder_.Denote(id), node.end());
  return true;
}

void Extractor::VisitTypeAlias(Node statement, Node name, Node parameters, Node target) {
  const DeclId id = builder_.Declare(DeclKind::kAlias, name.text());
  Describe(id, SymbolKind::kType, statement, name, statement.Field("body"));
  BindDefinition(name.text(), builder_.Denote(id), statement.end());
  Decl& decl = builder_.decl(id);
  const auto inside = builder_.Enter(parameters ? decl.scope : builder_.scope());
  decl.type_parameters = builder_.List(VisitTypeParameters(parameters));
  decl.type = VisitAnnotation(target);
}

void Extractor::NoteExports(Node assignment) {
  const Node names = assignment.Field("right");
  bool is_computed = !names.Is("list") && !names.Is("tuple") && !names.Is("expression_list");
  for (const Node name : names.children()) {
    is_computed |= !name.Is("string");
    if (!is_computed) builder_.AddProperty(kExportedName, name.Find("string_content").text());
  }
  if (is_computed) builder_.AddProperty(kComputedExports, "yes");
}

void Extractor::Assign(Node target, const Assigned& assigned) {
  switch (target.kind()) {
    case Kind("identifier"):
      return AssignName(target, assigned);
    case Kind("attribute"):
      return AssignAttribute(target, assigned);
    case Kind("parenthesized_expression"):
      return Assign(target.Child(0), assigned);
    case Kind("pattern_list"):
    case Kind("tuple_pattern"):
    case Kind("list_pattern"):
    case Kind("tuple"):
    case Kind("list"):
      break;
    default:
      Visit(target);
      return;
  }
  const ExprId element = ElementOf(assigned.value);
  Assigned part = assigned;
  uint16_t number = 0;
  bool after_rest = false;
  for (const Node child : target.children()) {
    const bool is_rest = child.Is("list_splat_pattern") || child.Is("list_splat");
    after_rest |= is_rest;
    part.value = after_rest ? element : builder_.Item(assigned.value, number++, element);
    if (is_rest) part.value = CollectionOf("list", {}, {element});
    Assign(is_rest ? child.Child(0) : child, part);
  }
}

void Extractor::AssignName(Node name, const Assigned& assigned) {
  BindOptions binding = {
      .type = assigned.type, .value = assigned.value, .position = assigned.position};
  if (const auto outer = body_->outer_names.find(name.text()); outer != body_->outer_names.end()) {
    builder_.Mention(builder_.Identifier(name));
    binding.scope = outer->second;
    binding.position = kEndOfFile;
    binding.flags = Binding::kJoins;
    const auto variable = variables_.find({outer->second, name.text()});
    if (variable != variables_.end()) binding.variable = variable->second;
  } else if (body_->kind != Body::Kind::kFunction && assigned.statement &&
             builder_.scope() == body_->scope) {
    binding.variable = VariableFor(body_->scope, name, assigned.statement);
  }
  builder_.Bind(name.text(), binding);
}

void Extractor::AssignAttribute(Node target, const Assigned& assigned) {
  builder_.Mention(Visit(target));
  const Node object = target.Field("object");
  if (body_->receiver.empty() || object.text() != body_->receiver) return;
  const Node name = target.Field("attribute");
  const ScopeId fields = builder_.decl(body_->type).scope;
  const DeclId field = VariableFor(fields, name, assigned.statement ? assigned.statement : target);
  if (field == 0) return;
  // At the end of the file, plain names in the class body do not see it.
  builder_.Bind(name.text(), {.type = assigned.type,
                              .value = assigned.value,
                              .position = kEndOfFile,
                              .flags = Binding::kJoins,
                              .scope = fields,
                              .variable = field});
}

// The first assignment declares the variable.
DeclId Extractor::VariableFor(ScopeId scope, Node name, Node statement) {
  const auto [known, is_new] = variables_.try_emplace({scope, name.text()}, 0);
  if (is_new) {
    const auto inside = builder_.Enter(scope);
    known->second = builder_.Declare(DeclKind::kVariable, name.text());
    std::string& signature =
        Describe(known->second, SymbolKind::kVariable, statement, name, statement.Field("body"))
            .signature;
    // A field's starts at its name, not at `self.`.
    if (name.parent().Is("attribute") && name.parent().start() == statement.start()) {
      signature.erase(0, name.start() - statement.start());
    }
  }
  return known->second;
}

}  // namespace codelore::ingest::python
