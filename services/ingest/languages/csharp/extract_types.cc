// Extractor: types, as they are declared and as they are written.
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "services/ingest/languages/csharp/extractor.h"

namespace codelore::ingest::csharp {
namespace {

using nominal::HeaderEnd;
using nominal::Modifiers;

constexpr std::pair<std::string_view, std::string_view> kKeywordTypes[] = {
    {"bool", "Boolean"},  {"byte", "Byte"},     {"char", "Char"},     {"decimal", "Decimal"},
    {"double", "Double"}, {"float", "Single"},  {"int", "Int32"},     {"long", "Int64"},
    {"object", "Object"}, {"short", "Int16"},   {"string", "String"}, {"uint", "UInt32"},
    {"ulong", "UInt64"},  {"ushort", "UInt16"}, {"sbyte", "SByte"}};

std::string_view LibraryNameOf(std::string_view keyword) {
  for (const auto& [written, name] : kKeywordTypes) {
    if (written == keyword) return name;
  }
  return keyword;
}

}  // namespace

std::string NameWithArity(std::string_view name, uint32_t arity) {
  return arity == 0 || name.empty() ? std::string(name) : absl::StrCat(name, "`", arity);
}

Modifiers Extractor::VisitModifiers(Node declaration) {
  Modifiers modifiers;
  for (const Node child : declaration.children()) {
    if (child.Is("modifier")) modifiers.keywords.push_back(child.text());
    if (!child.Is("attribute_list")) continue;
    modifiers.signature_start = child.end();
    for (const Node attribute : child.children()) {
      if (!attribute.Is("attribute")) continue;
      modifiers.annotations.push_back(attribute.text());
      Visit(attribute);
    }
  }
  return modifiers;
}

bool Extractor::InInterface() {
  return builder_.decl(builder_.scope(builder_.scope()).owner).kind == DeclKind::kInterface;
}

SymbolDraft& Extractor::AddNode(DeclId decl, SymbolKind kind, Node whole, Node name,
                                const Modifiers& modifiers, uint32_t signature_end) {
  SymbolDraft& symbol =
      nominal::AddNode(builder_, decl, kind, whole, name, modifiers, signature_end);
  absl::StrReplaceAll({{"<summary>", ""}, {"</summary>", ""}}, &symbol.docstring);
  absl::StripAsciiWhitespace(&symbol.docstring);
  if (modifiers.Has("public") || modifiers.Has("protected") ||
      (InInterface() && !modifiers.Has("private"))) {
    symbol.flags |= Symbol::kExported;
  }
  if (modifiers.Has("abstract")) symbol.flags |= Symbol::kAbstract;
  if (modifiers.Has("async")) symbol.flags |= Symbol::kAsync;
  return symbol;
}

void Extractor::VisitClass(Node node) {
  const Node name = node.Field("name");
  const Node body = node.Field("body");
  const bool is_interface = node.Is("interface_declaration");
  const Modifiers modifiers = VisitModifiers(node);
  const ScopeId home = builder_.scope();
  const auto in_header =
      builder_.Enter(node.Find("type_parameter_list") ? builder_.AddScope() : home);
  const Exprs type_parameters = VisitTypeParameters(node);
  const std::string bound = NameWithArity(name.text(), type_parameters.size());
  const size_t outer_size = qualifier_.size();
  absl::StrAppend(&qualifier_, ".", bound);

  ScopeOptions members = {.flags = Scope::kImplicitMembers};
  if (modifiers.Has("partial") && name) members.shared_as = qualifier_;
  const DeclId decl = builder_.Declare(is_interface ? DeclKind::kInterface : DeclKind::kClass,
                                       name.text(), members);
  builder_.Bind(bound, {.value = builder_.Denote(decl), .spaces = kTypeSpace, .scope = home});
  AddNode(decl, is_interface ? SymbolKind::kInterface : SymbolKind::kClass, node, name, modifiers,
          HeaderEnd(node, body));
  if (node.HasToken("struct") || node.HasToken("enum")) builder_.decl(decl).flags = kValueType;
  const Exprs bases = VisitBases(node);
  builder_.decl(decl).type_parameters = builder_.List(type_parameters);
  builder_.decl(decl).bases = builder_.List(bases);

  const auto in_class = builder_.Enter(builder_.decl(decl).scope);
  classes_.push_back({decl, bases.empty() ? 0 : bases[0]});
  if (node.Find("parameter_list")) VisitPrimaryConstructor(node);
  VisitChildren(body);
  classes_.pop_back();
  qualifier_.resize(outer_size);
}

Exprs Extractor::VisitBases(Node node) {
  if (node.Is("enum_declaration")) return {builder_.Library("Enum")};
  Exprs bases;
  for (const Node base : node.Find("base_list").children()) {
    if (base.Is("argument_list")) continue;
    bases.push_back(
        VisitType(base.Is("primary_constructor_base_type") ? base.Field("type") : base));
  }
  if (!node.Is("interface_declaration")) bases.push_back(builder_.Library("Object"));
  return bases;
}

// Its parameters are seen throughout the type; a record makes properties of them.
void Extractor::VisitPrimaryConstructor(Node node) {
  const Node parameters = node.Find("parameter_list");
  SymbolDraft& constructor =
      nominal::DeclarePrimaryConstructor(builder_, node, parameters, node.Field("body"));
  for (const Node parameter : parameters.children()) {
    if (!parameter.Is("parameter")) continue;
    const Node name = parameter.Field("name");
    const Node type = parameter.Field("type");
    if (node.Is("record_declaration")) {
      DeclareVariable(parameter, name, type, VisitType(type), nominal::NoNode(node),
                      {.keywords = {"public"}});
    } else {
      builder_.Bind(name.text(), {.type = VisitType(type), .spaces = kMemberSpaces});
    }
  }
  const auto in_constructor = builder_.Enter(builder_.decl(constructor.decl).scope);
  nominal::SetParameters(builder_, constructor, VisitParameters(parameters));
  const Node bases = node.Find("base_list");
  const Node call = bases.Child(0).Is("primary_constructor_base_type") ? bases.Child(0) : bases;
  if (const Node arguments = call.Find("argument_list")) {
    VisitConstructorCall(classes_.back().first_base, call.Child(0), arguments);
  }
}

void Extractor::VisitDelegate(Node node) {
  const Node name = node.Field("name");
  const ScopeId home = builder_.scope();
  const DeclId alias = builder_.Declare(DeclKind::kAlias, name.text());
  SymbolDraft& symbol =
      AddNode(alias, SymbolKind::kType, node, name, VisitModifiers(node), node.end());
  const auto in_alias = builder_.Enter(builder_.decl(alias).scope);
  const Exprs type_parameters = VisitTypeParameters(node);
  builder_.Bind(NameWithArity(name.text(), type_parameters.size()),
                {.value = builder_.Denote(alias), .spaces = kTypeSpace, .scope = home});
  const DeclId function = builder_.Declare(DeclKind::kFunction);
  builder_.decl(alias).type_parameters = builder_.List(type_parameters);
  builder_.decl(alias).type = builder_.Denote(function);
  const auto in_function = builder_.Enter(builder_.decl(function).scope);
  const nominal::ParameterList parameters = VisitParameters(node.Field("parameters"));
  builder_.decl(function).parameters = builder_.List(parameters.exprs);
  builder_.decl(function).type = VisitType(node.Field("type"));
  symbol.parameters = parameters.texts;
  symbol.return_type = node.Field("type").text();
}

ExprId Extractor::VisitType(Node node) {
  switch (node.kind()) {
    case Kind("predefined_type"):
      return builder_.Library(LibraryNameOf(node.text()));
    case Kind("identifier"):
    case Kind("generic_name"):
      return node.text() == "var" ? 0 : VisitTypeName(nullptr, node, kTypeSpace);
    case Kind("qualified_name"): {
      const ExprId outer = VisitType(node.Field("qualifier"));
      return VisitTypeName(&outer, node.Field("name"), kTypeSpace);
    }
    case Kind("alias_qualified_name"): {
      const ExprId root = builder_.Special(nominal::kQualified, 0);
      return VisitTypeName(&root, node.Field("name"), kTypeSpace);
    }
    case Kind("array_type"):
      VisitChildren(node.Field("rank"));
      return ArrayOf(VisitType(node.Field("type")));
    case Kind("nullable_type"):
    case Kind("pointer_type"):
    case Kind("ref_type"):
    case Kind("scoped_type"):
      return VisitType(node.Field("type"));
    case Kind("tuple_type"): {
      Exprs elements;
      for (const Node element : node.children())
        elements.push_back(VisitType(element.Field("type")));
      return builder_.Tuple(elements);
    }
    default:
      return 0;
  }
}

ExprId Extractor::VisitTypeName(const ExprId* outer, Node name, Spaces spaces) {
  const bool is_generic = name.Is("generic_name");
  const Exprs arguments = VisitTypeArguments(name);
  const Node simple = is_generic ? name.Child(0) : name;
  // What is read as a value with type arguments is a method, whose name has no arity.
  const std::string bound =
      NameWithArity(simple.text(), spaces & kTypeSpace ? arguments.size() : 0);
  const ExprId named = outer != nullptr ? builder_.Member(builder_.Mention(*outer), bound, spaces)
                                        : builder_.Identifier(bound, simple.start(), spaces);
  builder_.AddUse(spaces & kTypeSpace ? UseKind::kMention : UseKind::kValue, named, simple.start());
  return builder_.Apply(named, arguments);
}

// An unbound name such as `Map<,>` has unknown arguments.
Exprs Extractor::VisitTypeArguments(Node name) {
  const Node list = name.Find("type_argument_list");
  Exprs types;
  for (const Node type : list.children()) types.push_back(VisitType(type));
  if (!types.empty()) return types;
  for (const Node token : list.all_children()) {
    if (token.kind() == Token("<") || token.kind() == Token(",")) types.push_back(0);
  }
  return types;
}

Exprs Extractor::VisitTypeParameters(Node declaration) {
  const Node list = declaration.Find("type_parameter_list");
  if (!list) return {};
  absl::flat_hash_map<std::string_view, Exprs> bounds;
  for (const Node clause : declaration.children()) {
    if (!clause.Is("type_parameter_constraints_clause")) continue;
    for (const Node constraint : clause.children()) {
      const Node type = constraint.Field("type");
      if (type) bounds[clause.Child(0).text()].push_back(VisitType(type));
    }
  }
  Exprs declared;
  for (const Node parameter : list.children()) {
    const std::string_view name = parameter.Field("name").text();
    const Exprs& own = bounds[name];
    declared.push_back(builder_.TypeParameter(
        name, own.empty() ? builder_.Library("Object") : builder_.Intersection(own)));
  }
  return declared;
}

ExprId Extractor::ArrayOf(ExprId element) {
  return builder_.Apply(builder_.Library("Array`1"), {element});
}

}  // namespace codelore::ingest::csharp
