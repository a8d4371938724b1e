// Extractor: functions and closures.
#include "services/ingest/languages/rust/extractor.h"

namespace codelore::ingest::rust {
namespace {

bool IsReceiver(Node parameter) {
  return parameter.Is("self_parameter") || parameter.Field("pattern").Is("self");
}

}  // namespace

void Extractor::VisitFunction(Node node) {
  const std::string_view name = node.Field("name").text();
  const Node parameters = node.Field("parameters");
  const Node body = node.Field("body");
  const Node result = node.Field("return_type");
  const DeclId container = Container();
  const bool in_trait = builder_.decl(container).kind == DeclKind::kInterface;

  const DeclId id = builder_.Declare(DeclKind::kFunction, name);
  SymbolDraft& symbol =
      Describe(id, SymbolKind::kFunction, node, body ? body : node.Find("where_clause"));
  symbol.return_type = result.text();
  bool is_method = false;
  for (const Node parameter : parameters.children()) {
    if (!parameter.Is("attribute_item")) symbol.parameters.push_back(parameter.text());
    is_method |= IsReceiver(parameter);
  }
  if (node.Find("function_modifiers").HasToken("async")) symbol.flags |= Symbol::kAsync;
  if (in_trait && !body) symbol.flags |= Symbol::kAbstract;
  if (in_trait) builder_.Publish(TraitsWithKey(name), builder_.scope());
  BindItem(node, name,
           {.value = builder_.Denote(id), .spaces = is_method ? kFunctionSpace : kValueSpace});

  Decl& function = builder_.decl(id);
  function.flags =
      (builder_.decl(container).flags & kImplementsTrait) | (in_trait ? 0U : Decl::kNotVirtual);
  const auto inside = builder_.Enter(function.scope);
  Exprs generics = VisitGenerics(node);
  // `Wrapper::new(x)` settles the type's parameters too.
  if (container && !is_method) {
    generics.insert(generics.end(), generics_[container].begin(), generics_[container].end());
  }
  function.type_parameters = builder_.List(generics);
  function.parameters = builder_.List(VisitParameters(parameters, parameters.end()));
  function.type = result ? VisitType(result) : builder_.Tuple({});
  Visit(body);
}

Exprs Extractor::VisitParameters(Node list, uint32_t position) {
  Exprs parameters;
  for (const Node parameter : list.children()) {
    if (IsReceiver(parameter)) {
      const Node type = parameter.Field("type");
      builder_.Bind("self", {.type = type ? VisitType(type) : expressions_.self_type(),
                             .spaces = kValueSpace});
    } else if (!parameter.Is("attribute_item")) {
      const ExprId type =
          VisitParameterType(parameter.Is("parameter") ? parameter.Field("type") : parameter);
      parameters.push_back(builder_.Parameter("", type, ParameterKind::kRequired));
      VisitPattern(parameter.Field("pattern"), builder_.Instance(type), position);
    }
  }
  return parameters;
}

// `f: F` with `F: Fn(T)` is taken for the function type, whose T then follows the receiver.
ExprId Extractor::VisitParameterType(Node type) {
  while (type.Is("reference_type")) type = type.Field("type");
  if (type.Is("type_identifier")) {
    const auto callable = callables_.find(FindTypeParameter(type.text()));
    if (callable != callables_.end()) return callable->second;
  }
  return VisitType(type);
}

ExprId Extractor::VisitClosure(Node node) {
  const DeclId id = builder_.Declare(DeclKind::kFunction);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  const Node list = node.Field("parameters");
  uint16_t number = 0;
  for (const Node parameter : list.all_children()) {
    number += parameter.kind() == Token(",");
    if (!parameter.is_named()) continue;
    ExprId value = builder_.ContextParameter(id, number);
    if (parameter.Is("parameter")) {
      value = builder_.Special(kFilled, VisitType(parameter.Field("type")), {value});
    }
    VisitPattern(parameter.Is("parameter") ? parameter.Field("pattern") : parameter, value,
                 list.end());
  }
  builder_.decl(id).type = VisitType(node.Field("return_type"));
  builder_.Return(Visit(node.Field("body")));
  return builder_.Denote(id);
}

}  // namespace codelore::ingest::rust
