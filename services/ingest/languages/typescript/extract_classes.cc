// Extractor: classes, interfaces, type aliases and enums.
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

bool IsStatic(Node member) {
  return member.HasToken("static") || member.HasToken("static get") ||
         member.Is("class_static_block");
}

Node BaseOf(Node heritage) {
  if (const Node clause = heritage.Find("extends_clause")) return clause.Field("value");
  return heritage.HasToken("extends") ? heritage.Child(0) : heritage.Field("value");
}

bool IsComponentClass(Node node) {
  const std::string_view base = LastName(BaseOf(node.Find("class_heritage")));
  return base == "Component" || base == "PureComponent";
}

}  // namespace

// Classes and interfaces of one name merge into the first of them, which is returned. Each is a
// node all the same.
DeclId Extractor::DeclareType(DeclKind kind, SymbolKind symbol_kind, Node node,
                              const Naming* naming) {
  const std::string_view name = naming != nullptr ? naming->text : "";
  const DeclId own = builder_.Declare(kind, name);
  if (naming != nullptr) {
    SymbolDraft& symbol = Describe(own, symbol_kind, *naming, node.Field("body"));
    if (node.HasToken("abstract")) symbol.flags |= Symbol::kAbstract;
  }
  if (node.Is("class")) return own;
  const auto [first, is_new] = types_.try_emplace({builder_.scope(), name}, own);
  if (is_new) builder_.Bind(name, {.value = builder_.Denote(own), .spaces = kTypeSpace});
  // JavaScript has no merging: a second class of one name is a class of its own.
  return is_typed_ ? first->second : own;
}

DeclId Extractor::VisitClass(Node node, const Naming* naming) {
  const Node own_name = node.Field("name");
  const Naming by_own_name = {node, own_name, own_name.text()};
  if (naming == nullptr && own_name) naming = &by_own_name;
  for (const Node child : node.children()) {
    if (child.Is("decorator")) VisitDecorator(child);
  }
  const DeclId id = DeclareType(
      DeclKind::kClass, IsComponentClass(node) ? SymbolKind::kComponent : SymbolKind::kClass, node,
      naming);
  builder_.decl(id).kind = DeclKind::kClass;
  const ScopeId scope = builder_.decl(id).scope;
  if (!node.Is("class")) {
    Define({builder_.scope()}, kValueSpace, own_name.text(), {builder_.Denote(id)});
  } else if (own_name) {
    Define({scope, Binding::kStaticOnly | Binding::kInstanceOnly}, kValueSpace | kTypeSpace,
           own_name.text(), {builder_.Denote(id)});
  }
  const auto inside = builder_.Enter(scope);
  VisitTypeParameters(node.Field("type_parameters"), id);
  const ExprId base = VisitHeritage(node.Find("class_heritage"), id);
  const Receiver instance = {builder_.Self(id), {scope, Binding::kInstanceOnly}, id, base};
  const DeclId outer = std::exchange(this_type_, id);
  for (const Node member : node.Field("body").children()) VisitClassMember(member, instance);
  this_type_ = outer;
  return id;
}

// Returns the value that the class extends.
ExprId Extractor::VisitHeritage(Node heritage, DeclId type) {
  ExprId base = 0;
  if (const Node extended = BaseOf(heritage)) {
    base = builder_.Apply(builder_.Mention(Visit(extended)),
                          VisitTypes(extended.parent().Field("type_arguments")));
    AddBases(type, {Operate(kConstructed, base)});
  }
  AddBases(type, VisitTypes(heritage.Find("implements_clause")));
  return base;
}

void Extractor::AddBases(DeclId type, ExprSpan bases) {
  for (const ExprId base : bases) bases_[type].push_back(builder_.Mention(base));
}

void Extractor::VisitClassMember(Node member, const Receiver& instance) {
  Receiver receiver = instance;
  if (IsStatic(member)) {
    receiver.value = builder_.ClassOf(instance.value);
    receiver.owner.flags = Binding::kStaticOnly;
  }
  for (const Node child : member.children()) {
    if (child.Is("decorator")) VisitDecorator(child);
  }
  const Node name = member.Field("name");
  if (name.Is("computed_property_name")) VisitChildren(name);
  switch (member.kind()) {
    case Kind("method_definition"):
    case Kind("method_signature"):
    case Kind("abstract_method_signature"): {
      const DeclId id =
          DefineFunction(member, MemberNaming(member, name), receiver.owner, receiver);
      if (member.HasToken("static get")) builder_.decl(id).flags |= Decl::kGetter;
      if (name.Is("private_property_identifier")) builder_.decl(id).flags |= Decl::kNotVirtual;
      return;
    }
    case Kind("index_signature"):
      return VisitIndexSignature(member, receiver.owner);
    default:
      break;
  }
  const Receiver outer = std::exchange(body_.receiver, receiver);
  if (member.Is("public_field_definition") || member.Is("field_definition")) {
    VisitField(member, receiver.owner);
  } else {
    Visit(member);
  }
  body_.receiver = outer;
}

void Extractor::VisitField(Node field, Owner owner) {
  Naming naming = MemberNaming(field, is_typed_ ? field.Field("name") : field.Field("property"));
  naming.member_of = owner.scope;
  const ExprId type = is_typed_ ? VisitType(field.Field("type")) : DocOf(field).Type(builder_);
  const Node value = field.Field("value");
  Defined defined = value ? VisitDefinition(value, naming, type, /*names_objects=*/false)
                          : Defined{builder_.Null(), type};
  const bool is_open = type == 0 && defined.node == 0 && (!is_typed_ || !value);
  Define(owner, kMemberSpace, naming.text, defined, defined.node ? 0 : AddVariable(naming),
         is_open);
}

Extractor::Naming Extractor::MemberNaming(Node member, Node name) const {
  Naming naming = {member, name, Unquoted(name)};
  const std::string_view access = member.Find("accessibility_modifier").text();
  if (!name.Is("private_property_identifier") && access != "private" && access != "protected") {
    naming.flags |= Symbol::kExported;
  }
  if (member.HasToken("abstract")) naming.flags |= Symbol::kAbstract;
  return naming;
}

void Extractor::VisitInterface(Node node) {
  const Naming naming = NamingOf(node, node.Field("name"));
  const DeclId id = DeclareType(DeclKind::kInterface, SymbolKind::kInterface, node, &naming);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  VisitTypeParameters(node.Field("type_parameters"), id);
  const DeclId outer = std::exchange(this_type_, id);
  AddBases(id, VisitTypes(node.Find("extends_type_clause")));
  VisitTypeMembers(node.Field("body"), /*are_nodes=*/true);
  this_type_ = outer;
}

// An alias of an object type is an interface in all but its node's kind.
void Extractor::VisitAlias(Node node) {
  const Naming naming = NamingOf(node, node.Field("name"));
  const Node target = node.Field("value");
  const bool has_members = target.Is("object_type") && !MappedClauseOf(target);
  const DeclId id = DeclareType(has_members ? DeclKind::kInterface : DeclKind::kAlias,
                                SymbolKind::kType, node, &naming);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  VisitTypeParameters(node.Field("type_parameters"), id);
  if (has_members) {
    VisitTypeMembers(target, /*are_nodes=*/true);
  } else {
    builder_.decl(id).type = VisitType(target);
  }
}

void Extractor::VisitEnum(Node node) {
  const Naming naming = NamingOf(node, node.Field("name"));
  const bool is_first = !types_.contains(ScopedName(builder_.scope(), naming.text));
  const DeclId id = DeclareType(DeclKind::kClass, SymbolKind::kType, node, &naming);
  if (is_first) {
    Define({builder_.scope()}, kValueSpace, naming.text, {builder_.Denote(id)});
    if (namespaces_.try_emplace({builder_.scope(), naming.text}, id).second) {
      builder_.Bind(naming.text, {.value = builder_.Denote(id), .spaces = kNamespaceSpace});
    }
  }
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  for (const Node member : node.Field("body").children()) {
    const Node name = member.Is("enum_assignment") ? member.Field("name") : member;
    const ExprId value = member.Field("value") ? Visit(member.Field("value")) : 0;
    Define({builder_.scope()}, kAnySpace, Unquoted(name),
           {value ? value : builder_.LibraryValue("Number")},
           AddVariable(MemberNaming(member, name)));
  }
}

void Extractor::VisitDecorator(Node decorator) {
  const Node expression = decorator.Child(0);
  const ExprId value = Visit(expression);
  if (!expression.Is("call_expression")) builder_.Call(value);
}

}  // namespace codelore::ingest::typescript
