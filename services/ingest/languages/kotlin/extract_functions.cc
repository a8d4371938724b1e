// Extractor: functions, constructors, properties and lambdas.
#include <string>

#include "services/ingest/languages/kotlin/extractor.h"

namespace codelore::ingest::kotlin {
namespace {

using nominal::HeaderEnd;
using nominal::Modifiers;

bool IsVirtual(const Modifiers& modifiers) {
  return modifiers.Has("open") || modifiers.Has("abstract") || modifiers.Has("override");
}

bool IsOfInstances(DeclKind owner) {
  return owner == DeclKind::kClass || owner == DeclKind::kInterface;
}

// In a function's list, modifiers and default values stand beside their parameter.
bool IsVararg(Node parameter) {
  const Node modifiers =
      parameter.Is("parameter") ? parameter.previous() : parameter.Find("modifiers");
  if (!modifiers.Is("parameter_modifiers") && !modifiers.Is("modifiers")) return false;
  for (const Node modifier : modifiers.children()) {
    if (modifier.text() == "vararg") return true;
  }
  return false;
}

// Each parameter, with its default value or none.
std::vector<std::pair<Node, Node>> WithDefaults(Node parameters) {
  std::vector<std::pair<Node, Node>> found;
  for (const Node child : parameters.children()) {
    if (child.Is("parameter") || child.Is("class_parameter")) {
      found.emplace_back(child, ChildAfter(child, Token("=")));
    } else if (!found.empty() && !child.Is("parameter_modifiers")) {
      found.back().second = child;
    }
  }
  return found;
}

}  // namespace

// Also a secondary constructor and an init block.
void Extractor::VisitFunction(Node node) {
  const bool is_constructor = node.Is("secondary_constructor");
  const Node parameters = node.Find("function_value_parameters");
  const Node body =
      node.Is("function_declaration") ? node.Find("function_body") : node.Find("block");
  const Node receiver = TypeBetween(node, 0, parameters.start());
  const Node result = TypeBetween(node, parameters.end());
  std::string_view name = node.Is("anonymous_initializer") ? "init" : node.Field("name").text();
  if (is_constructor) name = "constructor";
  const Modifiers modifiers = VisitModifiers(node);
  const DeclKind owner = OwnerKind();

  BindOptions binding = Home(modifiers, kFunctionSpace, IsOfInstances(owner) && !is_constructor);
  const bool is_initializer = node.Is("anonymous_initializer") && !classes_.empty();
  const auto in_parent =
      builder_.Enter(is_initializer ? classes_.back().initializers : builder_.scope());
  const DeclId id = builder_.Declare(DeclKind::kFunction, name);
  binding.value = builder_.Denote(id);
  if (receiver) {
    builder_.Bind(nominal::ExtensionName(name), binding);
  } else if (parameters) {
    builder_.Bind(is_constructor ? nominal::kConstructor : name, binding);
  }
  Decl& decl = builder_.decl(id);
  if (modifiers.Has("private")) decl.flags |= nominal::kFilePrivate;
  if (!IsVirtual(modifiers) && owner != DeclKind::kInterface) decl.flags |= Decl::kNotVirtual;
  SymbolDraft& symbol = AddNode(id, SymbolKind::kFunction, node, node.Field("name"), modifiers,
                                HeaderEnd(node, body));
  symbol.return_type = result.text();
  if (owner == DeclKind::kInterface && !body) symbol.flags |= Symbol::kAbstract;

  const auto in_function = builder_.Enter(decl.scope);
  decl.type_parameters = builder_.List(VisitTypeParameters(node));
  decl.type = VisitType(result);
  if (receiver) EnterReceiver(id, name, VisitType(receiver));
  nominal::ParameterList list = VisitParameters(parameters, modifiers.Has("override"));
  if (receiver) list.overload_key.append(nominal::DottedName(receiver));
  nominal::SetParameters(builder_, symbol, list);
  if (const Node call = node.Find("constructor_delegation_call"); call && !classes_.empty()) {
    const ExprId type =
        call.HasToken("this") ? builder_.Denote(CurrentClass()) : classes_.back().superclass;
    nominal::CallNamed(builder_, type, *call.all_children(), VisitArguments(call.LastChild()));
  }
  VisitFunctionBody(id, body);
  if (receiver) receivers_.pop_back();
}

// Types are not looked up in it, since the receiver's own type may be written in the same scope.
void Extractor::BindReceiver(ExprId value) {
  builder_.Bind(kWildcard, {.value = value, .spaces = kValueSpace | kFunctionSpace});
}

// The caller pops receivers_.
void Extractor::EnterReceiver(DeclId function, std::string_view label, ExprId type) {
  builder_.decl(function).bases = builder_.List({type});
  receivers_.push_back({label, builder_.Instance(type)});
  BindReceiver(receivers_.back().value);
}

nominal::ParameterList Extractor::VisitParameters(Node parameters, bool may_inherit_defaults) {
  nominal::ParameterList list;
  for (const auto& [parameter, fallback] : WithDefaults(parameters)) {
    const Node name = parameter.Find("identifier");
    const Node written = TypeBetween(parameter, name.end());
    const ExprId type = VisitType(written);
    ExprId held = type;
    ParameterKind kind =
        fallback || may_inherit_defaults ? ParameterKind::kOptional : ParameterKind::kRequired;
    if (IsVararg(parameter)) {
      held = builder_.Apply(builder_.Library("Array"), {type});
      kind = ParameterKind::kVariadic;
    }
    builder_.Bind(name.text(), {.type = held, .value = Visit(fallback), .spaces = kValueSpace});
    list.Add(builder_.Parameter(name.text(), type, kind), parameter, written);
    if (fallback) {
      list.texts.back() =
          builder_.text().substr(parameter.start(), fallback.end() - parameter.start());
    }
  }
  return list;
}

void Extractor::VisitFunctionBody(DeclId function, Node body) {
  if (body.HasToken("=")) return builder_.Return(Visit(body.Child(0)));
  if (builder_.decl(function).type == 0) builder_.decl(function).type = builder_.Library("Unit");
  Visit(body.Is("function_body") ? body.Child(0) : body);
}

// With a receiver or with code in an accessor, it is a function that reading runs.
void Extractor::VisitProperty(Node node) {
  const Node variable = node.Find("variable_declaration");
  const DeclKind owner = OwnerKind();
  const bool is_local =
      builder_.scope() != imports_scope_ && !IsOfInstances(owner) && owner != DeclKind::kObject;
  if (is_local || !variable) {
    return BindLocals(variable ? variable : node.Find("multi_variable_declaration"),
                      VisitInitializer(node), node.end());
  }
  const Node name = variable.Find("identifier");
  const Node written = TypeBetween(variable, name.end());
  const Node receiver = TypeBetween(node, 0, variable.start());
  const bool is_function = receiver || node.Find("getter").Find("function_body") ||
                           node.Find("setter").Find("function_body");
  const Modifiers modifiers = VisitModifiers(node);
  const DeclId id =
      builder_.Declare(is_function ? DeclKind::kFunction : DeclKind::kVariable, name.text());
  AddNode(id, is_function ? SymbolKind::kFunction : SymbolKind::kVariable, node, name, modifiers,
          variable.end())
      .return_type = written.text();
  BindOptions binding = Home(modifiers, kValueSpace, IsOfInstances(owner));
  Decl& decl = builder_.decl(id);

  const auto in_property = builder_.Enter(is_function ? decl.scope : builder_.scope());
  if (receiver) {
    decl.type_parameters = builder_.List(VisitTypeParameters(node));
    EnterReceiver(id, name.text(), VisitType(receiver));
  }
  const ExprId type = VisitType(written);
  ExprId value = 0;
  {
    const bool is_member = binding.scope != package_scope_ && binding.scope != imports_scope_;
    const auto in_initializers = builder_.Enter(
        is_member && !classes_.empty() ? classes_.back().initializers : builder_.scope());
    value = VisitInitializer(node);
  }
  if (type == 0 && value != 0) value = builder_.Special(nominal::kWidened, value);
  if (is_function) {
    if (!IsVirtual(modifiers) && owner != DeclKind::kInterface) decl.flags |= Decl::kNotVirtual;
    decl.type = type ? type : builder_.TypeOf(value);
    VisitAccessors(node, id, decl.type);
    if (value == 0) value = builder_.Call(builder_.Denote(id));
  }
  // The linker would read a member extension without its receiver.
  if (is_function && (!receiver || owner == DeclKind::kNone)) decl.flags |= Decl::kGetter;
  if (receiver) {
    receivers_.pop_back();
    binding.value = builder_.Denote(id);
    return builder_.Bind(nominal::ExtensionName(name.text()), binding);
  }
  binding.type = type;
  binding.value = value;
  binding.variable = id;
  builder_.Bind(name.text(), binding);
}

void Extractor::VisitAccessors(Node property, DeclId function, ExprId type) {
  builder_.Bind("field", {.type = type, .spaces = kValueSpace});
  if (const Node body = property.Find("getter").Find("function_body")) {
    VisitFunctionBody(function, body);
  }
  const Node setter = property.Find("setter");
  if (!setter) return;
  const auto in_setter = builder_.Enter(builder_.AddScope());
  builder_.Bind(setter.Find("identifier").text(), {.type = type, .spaces = kValueSpace});
  VisitChildren(setter.Find("function_body"));
}

ExprId Extractor::VisitInitializer(Node property) {
  const Node delegate = property.Find("property_delegate");
  if (!delegate) return Visit(ChildAfter(property, Token("=")));
  return nominal::ImplicitCall(builder_, Visit(delegate.Child(0)), "getValue", {0, 0});
}

// Also an anonymous function. `label` is the name of the function that it is passed to.
ExprId Extractor::VisitLambda(Node node, std::string_view label) {
  const ExprId outer_it = builder_.Identifier("it", node.start(), kValueSpace);
  const DeclId lambda = builder_.Declare(DeclKind::kFunction);
  const ExprId denoted = builder_.Denote(lambda);
  const auto in_lambda = builder_.Enter(builder_.decl(lambda).scope);
  BindReceiver(builder_.Special(kLambdaReceiver, denoted, {builder_.Null()}));
  const ExprId outer_this = receivers_.empty() ? 0 : receivers_.back().value;
  receivers_.push_back({label, builder_.Special(kLambdaReceiver, denoted, {outer_this})});

  Exprs parameters;
  if (node.Is("anonymous_function")) {
    parameters = VisitParameters(node.Find("function_value_parameters"), false).exprs;
  } else if (!node.HasToken("->")) {
    builder_.Bind("it", {.value = builder_.Special(kImplicitParameter, denoted, {outer_it}),
                         .spaces = kValueSpace});
    parameters.push_back(builder_.Parameter("it", 0, ParameterKind::kOptional));
  }
  for (const Node parameter : node.Find("lambda_parameters").children()) {
    const Node name = parameter.Find("identifier");
    const ExprId value =
        nominal::AddLambdaParameter(builder_, lambda, name.text(),
                                    VisitType(TypeBetween(parameter, 0)), kValueSpace, parameters);
    if (!name) BindLocals(parameter, value, parameter.end());
  }
  builder_.decl(lambda).parameters = builder_.List(parameters);
  builder_.Return(VisitChildren(node.Is("lambda_literal") ? node : node.Find("function_body")));
  receivers_.pop_back();
  return denoted;
}

}  // namespace codelore::ingest::kotlin
