// Extractor: structs, enums, traits, impls, aliases, constants and macros.
#include "services/ingest/extract/source_text.h"
#include "services/ingest/languages/rust/extractor.h"
#include "services/ingest/languages/rust/macro_arguments.h"

namespace codelore::ingest::rust {
namespace {

// The name that a type is written with: Vec in `&'a std::vec::Vec<T>`.
std::string_view NameOfType(Node type) {
  switch (type.kind()) {
    case Kind("reference_type"):
    case Kind("pointer_type"):
    case Kind("generic_type"):
      return NameOfType(type.Field("type"));
    case Kind("dynamic_type"):
      return NameOfType(type.Field("trait"));
    case Kind("bounded_type"):
      return NameOfType(type.Child(0));
    case Kind("scoped_type_identifier"):
      return type.Field("name").text();
    case Kind("type_identifier"):
    case Kind("primitive_type"):
      return type.text();
    case Kind("array_type"):
      return "slice";
    default:
      return "impl";
  }
}

}  // namespace

DeclId Extractor::DeclareType(Node node, DeclKind kind, SymbolKind symbol) {
  const ScopeId outer = builder_.scope();
  const auto around = builder_.Enter(node.Field("type_parameters") ? builder_.AddScope() : outer);
  const std::string_view name = node.Field("name").text();
  const DeclId id = builder_.Declare(kind, name, {.flags = Scope::kMembersOnly});
  const Node body = node.Field("body");
  // The name of a unit or tuple struct is also a value.
  const bool is_value = !body || body.Is("ordered_field_declaration_list");
  Describe(id, symbol, node, is_value ? node.Field("value") : body);
  BindItem(node, name,
           {.value = builder_.Denote(id),
            .spaces = is_value ? Spaces{kTypeSpace | kValueSpace} : kTypeSpace,
            .scope = outer});
  const auto self = expressions_.WithSelfType(builder_.Denote(id));
  const Exprs parameters = VisitGenerics(node);
  builder_.decl(id).type_parameters = builder_.List(parameters);
  generics_[id] = parameters;
  return id;
}

void Extractor::VisitStruct(Node node) {
  const bool is_enum = node.Is("enum_item");
  const DeclId id =
      DeclareType(node, DeclKind::kClass, is_enum ? SymbolKind::kType : SymbolKind::kClass);
  Exprs derived;
  for (const std::vector<Node>& parts : Attributes(node).Derived()) {
    std::optional<ExprId> path;
    for (const Node part : parts) path = expressions_.Type({path, part});
    derived.push_back(builder_.FirstKnown({*path, builder_.Library("_Derived")}));
  }
  builder_.decl(id).bases = builder_.List(derived);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  const auto self = expressions_.WithSelfType(builder_.Apply(builder_.Denote(id), generics_[id]));
  if (!is_enum) return VisitFields(node.Field("body"));
  for (const Node variant : node.Field("body").children()) {
    if (variant.Is("enum_variant")) VisitVariant(variant, id);
  }
}

void Extractor::VisitFields(Node list) {
  int number = 0;
  for (const Node field : list.children()) {
    if (field.IsField("type")) {
      builder_.Bind(absl::StrCat(number++), {.type = VisitType(field), .spaces = kFieldSpace});
    } else if (field.Is("field_declaration")) {
      const std::string_view name = field.Field("name").text();
      const DeclId variable = builder_.Declare(DeclKind::kVariable, name);
      if (!builder_.Enclosing(DeclKind::kFunction)) {
        Describe(variable, SymbolKind::kVariable, field, field.Field("body")).return_type =
            field.Field("type").text();
      }
      builder_.Bind(
          name,
          {.type = VisitType(field.Field("type")), .spaces = kFieldSpace, .variable = variable});
    }
  }
}

void Extractor::VisitVariant(Node variant, DeclId type) {
  const std::string_view name = variant.Field("name").text();
  BindOptions binding = {.spaces = kTypeSpace | kValueSpace,
                         .variable = builder_.Declare(DeclKind::kVariable, name)};
  Describe(binding.variable, SymbolKind::kVariable, variant, variant.Field("type"));
  Visit(variant.Field("value"));
  if (const Node body = variant.Field("body")) {
    Exprs fields;
    for (const Node field : body.children()) {
      const bool is_named = field.Is("field_declaration");
      if (!is_named && !field.IsField("type")) continue;
      fields.push_back(builder_.Parameter(
          is_named ? field.Field("name").text() : absl::StrCat(fields.size()),
          VisitType(is_named ? field.Field("type") : field), ParameterKind::kRequired));
    }
    const DeclId constructor = builder_.Declare(DeclKind::kFunction, name);
    builder_.decl(constructor).parameters = builder_.List(fields);
    builder_.decl(constructor).type_parameters = builder_.decl(type).type_parameters;
    builder_.decl(constructor).type = expressions_.self_type();
    binding.value = builder_.Denote(constructor);
  } else {
    binding.type = expressions_.self_type();
  }
  builder_.Bind(name, binding);
}

void Extractor::VisitTrait(Node node) {
  const DeclId id = DeclareType(node, DeclKind::kInterface, SymbolKind::kInterface);
  Decl& trait = builder_.decl(id);
  const auto inside = builder_.Enter(trait.scope);
  const auto self = expressions_.WithSelfType(builder_.ClassOf(builder_.Self(id)));
  trait.bases = builder_.List(VisitTypes(node.Field("bounds")));
  Exprs parameters = generics_[id];
  for (const Node member : node.Field("body").children()) {
    if (!member.Is("associated_type")) {
      Visit(member);
      continue;
    }
    const std::string_view name = member.Field("name").text();
    const DeclId associated = builder_.Declare(DeclKind::kTypeParameter, name);
    builder_.decl(associated).type = builder_.Intersection(VisitTypes(member.Field("bounds")));
    parameters.push_back(builder_.Denote(associated));
    builder_.Bind(name, {.type = parameters.back(), .spaces = kTypeSpace});
  }
  trait.type_parameters = builder_.List(parameters);
}

void Extractor::VisitImpl(Node node) {
  const auto around =
      builder_.Enter(node.Field("type_parameters") ? builder_.AddScope() : builder_.scope());
  const std::string_view name = NameOfType(node.Field("type"));
  const DeclId id = builder_.Declare(DeclKind::kExtension, name, {.flags = Scope::kMembersOnly});
  Decl& impl = builder_.decl(id);
  const Exprs parameters = VisitGenerics(node);
  generics_[id] = parameters;
  impl.type_parameters = builder_.List(parameters);
  impl.type = VisitType(node.Field("type"));
  const auto self = expressions_.WithSelfType(impl.type);
  const auto inside = builder_.Enter(impl.scope);
  if (node.Field("trait") && !node.HasToken("!")) {
    impl.flags |= kImplementsTrait;
    impl.bases =
        builder_.List({VisitImplementedTrait(node, FindTypeParameter(name) ? kEveryType : name)});
  }
  VisitChildren(node.Field("body"));
}

ExprId Extractor::VisitImplementedTrait(Node impl, std::string_view type) {
  builder_.Publish(ImplsKey(NameOfType(impl.Field("trait")), type), builder_.scope());
  const ExprId trait = VisitType(impl.Field("trait"));
  Exprs associated;
  for (const Node member : impl.Field("body").children()) {
    if (!member.Is("type_item")) continue;
    const ExprId target = associated_types_[member.start()] = VisitType(member.Field("type"));
    associated.push_back(builder_.NamedArgument(member.Field("name").text(), target));
  }
  return associated.empty() ? trait : builder_.Special(kWithAssociatedTypes, trait, associated);
}

void Extractor::VisitAlias(Node node) {
  const std::string_view name = node.Field("name").text();
  const DeclId id = builder_.Declare(DeclKind::kAlias, name);
  Describe(id, SymbolKind::kType, node, node.Field("body"));
  BindItem(node, name, {.value = builder_.Denote(id), .spaces = kTypeSpace});
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  builder_.decl(id).type_parameters = builder_.List(VisitGenerics(node));
  const auto visited = associated_types_.find(node.start());
  builder_.decl(id).type =
      visited != associated_types_.end() ? visited->second : VisitType(node.Field("type"));
}

void Extractor::VisitConstant(Node node) {
  const std::string_view name = node.Field("name").text();
  const DeclId variable = builder_.Declare(DeclKind::kVariable, name);
  if (name != "_" && !builder_.Enclosing(DeclKind::kFunction)) {
    Describe(variable, SymbolKind::kVariable, node, node.Field("body")).return_type =
        node.Field("type").text();
  }
  BindItem(node, name,
           {.type = VisitType(node.Field("type")),
            .value = Visit(node.Field("value")),
            .spaces = kValueSpace,
            .variable = variable});
}

void Extractor::VisitMacroDefinition(Node node) {
  const std::string_view name = node.Field("name").text();
  const DeclId id = builder_.Declare(DeclKind::kFunction, name);
  SymbolDraft& symbol = Describe(id, SymbolKind::kFunction, node, node.Field("body"));
  symbol.signature = absl::StrCat("macro_rules! ", name);
  if (Attributes(node).Has("macro_export")) {
    symbol.flags |= Symbol::kExported;
    builder_.decl(id).flags |= kExportedMacro;
  }
  builder_.Bind(name, {.value = builder_.Denote(id), .spaces = kMacroSpace});
  if (!builder_.Enclosing(DeclKind::kFunction)) builder_.Publish(MacroKey(name), builder_.scope());
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  for (const Node rule : node.children()) {
    if (rule.Is("macro_rule"))
      builder_.Return(ReadMacroBody(builder_, expressions_, rule.Field("right")));
  }
}

SymbolDraft& Extractor::Describe(DeclId decl, SymbolKind kind, Node item, Node body) {
  SymbolDraft& symbol = builder_.AddSymbol(decl, kind, item, item.Field("name"));
  const Attributes attributes(item);
  symbol.signature = SignatureOf(item, body);
  symbol.docstring = attributes.Documentation(builder_.text());
  for (const Node attribute : attributes.all())
    symbol.decorators.push_back(attribute.parent().text());
  // Variants and the members of traits and their impls are as visible as what they belong to.
  const Decl& container = builder_.decl(Container());
  const bool inherits_visibility = item.Is("enum_variant") ||
                                   container.kind == DeclKind::kInterface ||
                                   (container.flags & kImplementsTrait);
  if (inherits_visibility || item.Find("visibility_modifier")) symbol.flags |= Symbol::kExported;
  if (in_test_) symbol.flags |= Symbol::kTest;
  return symbol;
}

DeclId Extractor::Container() const {
  const Scope& scope = builder_.scope(builder_.scope());
  return scope.flags & Scope::kMembersOnly ? scope.owner : 0;
}

}  // namespace codelore::ingest::rust
