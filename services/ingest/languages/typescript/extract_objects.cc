// Extractor: object literals and JSX.
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

// A lower-case name, or one with a dash or colon, is an element of the host and not a variable.
bool NamesComponent(Node name) {
  if (name.Is("member_expression")) return true;
  return name.Is("identifier") && !name.text().empty() && !absl::ascii_islower(name.text()[0]) &&
         !absl::StrContains(name.text(), '-');
}

}  // namespace

DeclId Extractor::VisitObject(Node node, const Naming* naming, ScopeId prototype) {
  const DeclId id = builder_.Declare(DeclKind::kObject, naming != nullptr ? naming->text : "");
  if (naming != nullptr) Describe(id, SymbolKind::kVariable, *naming, node);
  const Owner owner = {builder_.decl(id).scope};
  const ScopeId member_of = prototype != 0 ? prototype : owner.scope;
  const auto inside = builder_.Enter(owner.scope);
  for (const Node property : node.children()) {
    if (property.Is("pair")) {
      VisitPair(property, id, member_of, /*is_node=*/naming != nullptr);
    } else if (property.Is("method_definition")) {
      Naming method = MemberNaming(property, property.Field("name"));
      method.member_of = member_of;
      const DeclId function = DefineFunction(property, method, owner, ReceiverOfMember(member_of));
      ExpectMember(builder_.Denote(function), id, method.text);
    } else if (property.Is("spread_element")) {
      builder_.Bind(kWildcard, {.value = Visit(property.Child(0)), .spaces = kMemberSpace});
    } else if (property.Is("shorthand_property_identifier")) {
      Define(owner, kMemberSpace, property.text(), {VisitProperty(property)});
    } else {
      Visit(property);
    }
  }
  return id;
}

// Naming a function in `module.exports = {…}` does not run it.
ExprId Extractor::VisitProperty(Node value) {
  const ExprId property = Visit(value);
  const Node object = value.parent().Is("pair") ? value.parent().parent() : value.parent();
  const bool is_exported =
      object.parent().Is("assignment_expression") && IsExportsObject(object.parent().Field("left"));
  return is_exported ? builder_.Mention(property) : property;
}

// Functions are nodes. If `is_node`, so is what a call gives, since that may be a function too.
void Extractor::VisitPair(Node pair, DeclId object, ScopeId member_of, bool is_node) {
  const Node key = pair.Field("key");
  const Node value = Unwrapped(pair.Field("value"));
  if (key.Is("computed_property_name")) VisitChildren(key);
  Naming naming = MemberNaming(pair, key);
  naming.member_of = member_of;
  const Defined defined = value.Is("identifier")
                              ? Defined{VisitProperty(value)}
                              : VisitDefinition(value, naming, 0, /*names_objects=*/false);
  if (value.Is("object")) {
    builder_.decl(builder_.expr(defined.value).target).name = builder_.Intern(naming.text);
  }
  if (defined.type == 0) ExpectMember(defined.value, object, naming.text);
  const bool is_variable =
      is_node && defined.node == 0 && value.Is("call_expression") && !IsImportExpression(value);
  Define({builder_.scope()}, kMemberSpace, naming.text, defined,
         is_variable ? AddVariable(naming) : 0);
}

void Extractor::ExpectMember(ExprId value, DeclId object, std::string_view name) {
  if (!TakesContext(value)) return;
  const ExprId expected = Operate(kContext, builder_.Denote(object));
  builder_.SetContext(value, builder_.Member(expected, name, kPropertySpaces));
}

// `<A b={c} />` is the call `A({b: c})`. Only lambdas need the object, to get their types from it.
void Extractor::VisitJsxTag(Node tag) {
  ++jsx_tags_;
  const Node name = tag.Field("name");
  const ExprId named = NamesComponent(name) ? Visit(name) : 0;
  const ExprId component = builder_.Apply(named, VisitTypes(tag.Field("type_arguments")));
  DeclId properties = 0;
  for (const Node attribute : tag.children()) {
    if (!attribute.IsField("attribute")) continue;
    const ExprId value = Visit(attribute.Is("jsx_attribute") ? attribute.Child(1) : attribute);
    if (component == 0 || !TakesContext(value)) continue;
    if (properties == 0) properties = builder_.Declare(DeclKind::kObject);
    ExpectMember(value, properties, attribute.Child(0).text());
  }
  builder_.Call(component, {properties ? builder_.Denote(properties) : 0});
}

}  // namespace codelore::ingest::typescript
