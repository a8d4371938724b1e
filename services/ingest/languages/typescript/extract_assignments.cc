// Extractor: assignments, and the exports, fields and prototypes that they declare.
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {

ExprId Extractor::VisitAssignment(Node node) {
  const Node left = Unwrapped(node.Field("left"));
  const Node right = node.Field("right");
  if (node.HasToken("using")) {
    const ExprId resource = Visit(right);
    BindPattern(left, {resource}, {builder_.scope(), none_});
    return resource;
  }
  if (left.Is("member_expression")) return AssignMember(node, left, right);
  const ExprId target = builder_.Mention(Visit(left));
  const ExprId value = Visit(right);
  if (left.Is("identifier")) {
    assignments_.push_back({builder_.scope(), {}, NamingOf(node, left), {value}});
  }
  builder_.SetContext(value, target);
  return AssignedValue(node, target, value);
}

// `a ??= b` may give what `a` held.
ExprId Extractor::AssignedValue(Node assignment, ExprId target, ExprId value) {
  return assignment.Is("assignment_expression") ? value : builder_.FirstKnown({target, value});
}

ExprId Extractor::AssignMember(Node assignment, Node left, Node right) {
  const Node name = left.Field("property");
  if (IsExportsObject(left)) return AssignWholeExport(assignment, right);
  if (name.text() == "prototype") {
    if (const Owner prototype = OwnerOf(left); prototype.scope != 0) {
      return AssignPrototype(prototype, right);
    }
  }
  const Owner owner = OwnerOf(left.Field("object"));
  const ExprId target = builder_.Mention(Visit(left));
  Naming naming = NamingOf(assignment, name);
  naming.member_of = owner.scope;
  if (owner.scope != 0 && !name.text().starts_with('#')) naming.flags |= Symbol::kExported;
  const ExprId type = is_typed_ ? 0 : DocOf(assignment).Type(builder_);
  const Defined defined = VisitDefinition(right, naming, type, owner.scope == exports_);
  if (TakesContext(defined.value) && type == 0) builder_.SetContext(defined.value, target);
  if (owner.scope == exports_) {
    is_module_ = true;
    // Compiled code starts with `exports.a = void 0`.
    if (defined.value == builder_.Null()) return defined.value;
    const bool is_alias = right.Is("identifier") || IsImportExpression(right);
    if (right.Is("identifier")) exported_names_.insert(right.text());
    Define(owner, kAnySpace, name.text(), defined,
           defined.node != 0 || is_alias ? 0 : AddVariable(naming));
    return builder_.Mention(defined.value);
  }
  if (owner.scope != 0) assignments_.push_back({builder_.scope(), owner, naming, defined});
  return AssignedValue(assignment, target, defined.value);
}

ExprId Extractor::AssignWholeExport(Node assignment, Node right) {
  const Node own_name = right.Field("name");
  const Naming naming = {WholeStatement(assignment), own_name,
                         own_name ? own_name.text() : "default", Symbol::kExported};
  const Defined defined = VisitDefinition(right, naming, 0, /*names_objects=*/false);
  BindWholeExport(defined);
  if (right.Is("identifier")) exported_names_.insert(right.text());
  for (const Node property : (right.Is("object") ? right : none_).children()) {
    exported_names_.insert((property.Is("pair") ? property.Field("value") : property).text());
  }
  return defined.value;
}

ExprId Extractor::AssignPrototype(Owner prototype, Node right) {
  const DeclId object = builder_.scope(prototype.scope).owner;
  if (!right.Is("object")) {
    AddBases(object, {Visit(right)});
    return builder_.Self(object);
  }
  // The literal is written outside the constructor, so it cannot share the prototype's scope.
  const DeclId literal = VisitObject(right, nullptr, prototype.scope);
  AddBases(object, {builder_.Denote(literal)});
  return builder_.Self(object);
}

// Object.assign(a, b), Object.setPrototypeOf(a, b) and util.inherits(A, B).
void Extractor::NoteMixin(Node callee, Node arguments, ExprSpan values) {
  if (values.size() < 2) return;
  if (callee.text() == "Object.assign") {
    const Owner owner = OwnerOf(arguments.Child(0));
    if (owner.scope == 0) return;
    for (const ExprId source : values.subspan(1)) {
      builder_.Bind(kWildcard, {.value = source, .spaces = kMemberSpace, .scope = owner.scope});
    }
  } else if (callee.text() == "Object.setPrototypeOf") {
    const DeclId object = builder_.scope(OwnerOf(arguments.Child(0)).scope).owner;
    if (builder_.decl(object).kind == DeclKind::kObject) AddBases(object, {values[1]});
  } else if (LastName(callee) == "inherits") {
    const DeclId function = DeclarationOf(arguments.Child(0));
    if (builder_.decl(function).kind != DeclKind::kFunction) return;
    builder_.Mention(values[0]);
    AddBases(PrototypeOf(function), {Operate(kConstructed, builder_.Mention(values[1]))});
  }
}

// Where assigning to a member of `object` puts it, if that is known from this file alone.
Extractor::Owner Extractor::OwnerOf(Node object) {
  if (object.Is("this")) {
    VisitThis();
    return body_.receiver.owner;
  }
  if (IsExportsObject(object)) return {exports_};
  const bool is_prototype = object.Is("member_expression") && LastName(object) == "prototype";
  const DeclId decl = DeclarationOf(is_prototype ? object.Field("object") : object);
  const ScopeId scope = builder_.decl(decl).scope;
  switch (builder_.decl(decl).kind) {
    case DeclKind::kFunction:
      return {is_prototype ? builder_.decl(PrototypeOf(decl)).scope : scope};
    case DeclKind::kClass:
      return {scope, is_prototype ? Binding::kInstanceOnly : Binding::kStaticOnly};
    case DeclKind::kObject:
      return {is_prototype ? 0 : scope};
    default:
      return {};
  }
}

// The function, class or object literal that a plain name was defined as.
DeclId Extractor::DeclarationOf(Node name) const {
  ScopeId scope = builder_.scope();
  const Variable* variable = name.Is("identifier") ? FindVariable(name.text(), scope) : nullptr;
  return variable != nullptr && TakesContext(variable->value)
             ? builder_.expr(variable->value).target
             : 0;
}

// The object that stands for the instances of a constructor function.
DeclId Extractor::PrototypeOf(DeclId function) {
  DeclId& prototype = prototypes_[function];
  if (prototype != 0) return prototype;
  const auto inside = builder_.Enter(builder_.decl(function).scope);
  prototype = builder_.Declare(DeclKind::kObject);
  const ExprId value = builder_.Denote(prototype);
  builder_.Bind("prototype", {.value = value, .spaces = kMemberSpace});
  builder_.Return(value);
  return prototype;
}

// What `this` is in a function that is assigned to a member of the owner of `scope`.
Extractor::Receiver Extractor::ReceiverOfMember(ScopeId scope) {
  if (scope == exports_) return {OwnExports()};
  const DeclId owner = builder_.scope(scope).owner;
  if (owner == 0) return {};
  const bool is_function = builder_.decl(owner).kind == DeclKind::kFunction;
  return {is_function ? builder_.Denote(owner) : builder_.Self(owner), {scope}};
}

void Extractor::FinishAssignments() {
  for (const auto& [written_in, owner, naming, defined] : assignments_) {
    const bool is_member = owner.scope != 0;
    ScopeId scope = is_member ? owner.scope : written_in;
    const auto member = members_.find(ScopedName(scope, naming.text));
    const Variable* known = !is_member                 ? FindVariable(naming.text, scope)
                            : member != members_.end() ? &member->second
                                                       : nullptr;
    const Spaces spaces = is_member ? kMemberSpace : kValueSpace;
    const bool is_of_function =
        builder_.decl(builder_.scope(scope).owner).kind == DeclKind::kFunction;
    if (known != nullptr && known->is_open) {
      Define({scope, owner.flags}, spaces, naming.text, defined, known->node);
    } else if (known == nullptr && is_member && (!is_typed_ || is_of_function)) {
      const auto inside = builder_.Enter(scope);
      Define(owner, spaces, naming.text, defined, defined.node ? 0 : AddVariable(naming),
             /*is_open=*/defined.type == 0);
    }
  }
  for (const auto& [type, bases] : bases_) builder_.decl(type).bases = builder_.List(bases);
}

}  // namespace codelore::ingest::typescript
