// Extractor: methods, constructors, operators, properties, events and fields.
#include <string>

#include "absl/strings/str_cat.h"
#include "services/ingest/languages/csharp/extractor.h"

namespace codelore::ingest::csharp {
namespace {

using nominal::HeaderEnd;
using nominal::Modifiers;

// The name of a function's node, and the name that calls find it by.
struct FunctionNames {
  std::string shown;
  std::string_view bound;
};

FunctionNames NamesOf(Node node) {
  const std::string_view name = node.Field("name").text();
  switch (node.kind()) {
    case Kind("constructor_declaration"):
      return {std::string(name), nominal::kConstructor};
    case Kind("destructor_declaration"):
      return {absl::StrCat("~", name)};
    case Kind("indexer_declaration"):
      return {"this[]", "[]"};
    case Kind("operator_declaration"):
      return {absl::StrCat("operator ", node.Field("operator").text())};
    case Kind("conversion_operator_declaration"):
      return {absl::StrCat("operator ", nominal::DottedName(node.Field("type"))),
              node.HasToken("implicit") ? kImplicitConversion : ""};
    default:
      return {std::string(name), name};
  }
}

// What follows the header of a method, indexer, property or event.
Node BodyOf(Node node) {
  if (const Node body = node.Field("body")) return body;
  const Node accessors = node.Field("accessors");
  return accessors ? accessors : node.Field("value");
}

bool HasCode(Node property) {
  for (const Node accessor : property.Field("accessors").children()) {
    if (accessor.Field("body")) return true;
  }
  return property.Field("value").Is("arrow_expression_clause");
}

bool IsVirtual(const Modifiers& modifiers) {
  return modifiers.Has("virtual") || modifiers.Has("abstract") || modifiers.Has("override");
}

}  // namespace

void Extractor::VisitMethod(Node node) {
  const FunctionNames names = NamesOf(node);
  const Node body = BodyOf(node);
  const Node result = node.Is("method_declaration") ? node.Field("returns") : node.Field("type");
  const Modifiers modifiers = VisitModifiers(node);
  const DeclId id = builder_.Declare(DeclKind::kFunction, names.shown);
  builder_.Bind(names.bound, {.value = builder_.Denote(id), .spaces = kMemberSpaces});
  Decl& decl = builder_.decl(id);
  if (!IsVirtual(modifiers) && !InInterface()) decl.flags |= Decl::kNotVirtual;
  const bool is_static_constructor =
      names.bound == nominal::kConstructor && modifiers.Has("static");
  if (is_static_constructor || node.Find("explicit_interface_specifier")) {
    decl.flags |= nominal::kNeverNamed;
  }
  SymbolDraft& symbol = AddNode(id, SymbolKind::kFunction, node, node.Field("name"), modifiers,
                                HeaderEnd(node, body));
  symbol.return_type = result.text();
  if (InInterface() && !body) symbol.flags |= Symbol::kAbstract;
  const bool is_open_class = builder_.scope(builder_.scope()).flags & Scope::kShared;
  if (!(symbol.flags & Symbol::kExported) && !modifiers.Has("internal") && !is_open_class) {
    decl.flags |= nominal::kFilePrivate;
  }

  const auto in_method = builder_.Enter(decl.scope);
  decl.type_parameters = builder_.List(VisitTypeParameters(node));
  decl.type = VisitType(result);
  const nominal::ParameterList parameters = VisitParameters(node.Field("parameters"));
  nominal::SetParameters(builder_, symbol, parameters);
  if (node.Field("parameters").Child(0).Find("modifier").text() == "this") {
    BindExtension(id, names.shown, parameters.exprs);
  }
  if (const Node call = node.Find("constructor_initializer"); call && !classes_.empty()) {
    const Node keyword = FirstOperand(call);
    VisitConstructorCall(
        keyword.text() == "this" ? builder_.Denote(CurrentClass()) : classes_.back().first_base,
        keyword, call.Find("argument_list"));
  }
  if (node.Is("indexer_declaration")) return VisitAccessors(node, decl.type);
  VisitBody(body, decl.type);
}

// The namespace gets a twin without the first parameter. A call of it names the method itself.
void Extractor::BindExtension(DeclId method, std::string_view name, ExprSpan parameters) {
  if (parameters.empty()) return;
  const Decl& original = builder_.decl(method);
  const DeclId id = builder_.Declare(DeclKind::kFunction, name);
  Decl& twin = builder_.decl(id);
  twin.flags = original.flags;
  twin.type = original.type;
  twin.type_parameters = original.type_parameters;
  twin.parameters = builder_.List(parameters.subspan(1));
  twin.bases = builder_.List({builder_.expr(parameters[0]).target});
  builder_.Bind(nominal::ExtensionName(name), {.value = builder_.Denote(id),
                                               .spaces = kFunctionSpace,
                                               .scope = namespace_scope_,
                                               .variable = method});
}

nominal::ParameterList Extractor::VisitParameters(Node parameters) {
  nominal::ParameterList list;
  for (const Node parameter : parameters.children()) {
    if (!parameter.Is("parameter")) continue;
    VisitModifiers(parameter);
    const std::string_view name = parameter.Field("name").text();
    const ExprId type = VisitType(parameter.Field("type"));
    const Node fallback = InitialValue(parameter);
    Visit(fallback);
    builder_.Bind(name, {.type = type, .spaces = kMemberSpaces});
    list.Add(builder_.Parameter(name, type,
                                fallback ? ParameterKind::kOptional : ParameterKind::kRequired),
             parameter, parameter.Field("type"));
  }
  // The parts of a `params` parameter are children of the list. It takes the whole or its elements.
  const Node name = parameters.Field("name");
  const Node written = parameters.Field("type");
  if (!name || !written) return list;
  const ExprId whole = VisitType(written);
  const ExprId element = builder_.TypeOf(ElementOf(builder_.Instance(whole)));
  builder_.Bind(name.text(), {.type = whole, .spaces = kMemberSpaces});
  list.Add(
      builder_.Parameter(name.text(), builder_.Union({element, whole}), ParameterKind::kVariadic),
      name, written);
  const uint32_t start = written.previous().start();
  list.texts.back() = builder_.text().substr(start, name.end() - start);
  return list;
}

void Extractor::VisitConstructorCall(ExprId type, Node name, Node arguments) {
  const Exprs values = VisitArguments(arguments);
  BindOutVariables(arguments, values, nominal::CallNamed(builder_, type, name, values));
}

void Extractor::VisitBody(Node body, ExprId result_type) {
  if (!body.Is("arrow_expression_clause")) return VisitChildren(body);
  builder_.Return(VisitAs(LastOperand(body), result_type));
}

// With code in it, it is a function that reading runs; without, a variable.
void Extractor::VisitProperty(Node node) {
  const Node name = node.Field("name");
  const Node written = node.Field("type");
  const Modifiers modifiers = VisitModifiers(node);
  const ExprId type = VisitType(written);
  const bool has_code = HasCode(node);
  const DeclId id =
      builder_.Declare(has_code ? DeclKind::kFunction : DeclKind::kVariable, name.text());
  const Node value = node.Field("value");
  SymbolDraft& symbol = AddNode(id, has_code ? SymbolKind::kFunction : SymbolKind::kVariable, node,
                                name, modifiers, HeaderEnd(node, has_code ? BodyOf(node) : value));
  symbol.return_type = written.text();
  const ExprId initial = value.Is("arrow_expression_clause") ? 0 : VisitAs(value, type);
  if (!node.Find("explicit_interface_specifier")) {
    builder_.Bind(name.text(),
                  {.type = type, .value = initial, .spaces = kMemberSpaces, .variable = id});
  }
  if (!has_code) return;
  Decl& decl = builder_.decl(id);
  decl.flags = Decl::kGetter;
  if (!IsVirtual(modifiers) && !InInterface()) decl.flags |= Decl::kNotVirtual;
  decl.type = type;
  const auto in_property = builder_.Enter(decl.scope);
  VisitAccessors(node, type);
}

void Extractor::VisitAccessors(Node node, ExprId type) {
  builder_.Bind("value", {.type = type, .spaces = kMemberSpaces});
  for (const Node accessor : node.Field("accessors").children()) {
    const auto in_accessor = builder_.Enter(builder_.AddScope());
    VisitBody(accessor.Field("body"), type);
  }
  if (const Node arrow = node.Find("arrow_expression_clause")) VisitBody(arrow, type);
}

void Extractor::VisitFields(Node node) {
  if (node.Is("enum_member_declaration")) {
    Modifiers modifiers = VisitModifiers(node);
    modifiers.keywords.push_back("public");
    const Node name = node.Field("name");
    return DeclareVariable(node, name, node.Field("type"), builder_.Denote(CurrentClass()),
                           node.Field("value"), modifiers);
  }
  const Modifiers modifiers = VisitModifiers(node);
  const Node declaration = node.Find("variable_declaration");
  const Node written = declaration.Field("type");
  const ExprId type = VisitType(written);
  const bool is_alone = declaration.child_count() == 2;
  for (const Node declarator : declaration.children()) {
    if (!declarator.Is("variable_declarator")) continue;
    DeclareVariable(is_alone ? node : declarator, declarator.Field("name"), written, type,
                    InitialValue(declarator), modifiers);
  }
}

void Extractor::DeclareVariable(Node whole, Node name, Node type, ExprId type_expr, Node value,
                                const Modifiers& modifiers) {
  const DeclId id = builder_.Declare(DeclKind::kVariable, name.text());
  AddNode(id, SymbolKind::kVariable, whole, name, modifiers, name.end()).return_type = type.text();
  builder_.Bind(name.text(), {.type = type_expr,
                              .value = VisitAs(value, type_expr),
                              .spaces = kMemberSpaces,
                              .variable = id});
}

}  // namespace codelore::ingest::csharp
