// Extractor: types, generics and paths.
#include "absl/algorithm/container.h"
#include "services/ingest/languages/rust/extractor.h"

namespace codelore::ingest::rust {
namespace {

// Bounds that bring no methods.
constexpr std::string_view kMarkerTraits[] = {"Copy", "Send", "Sized", "Sync", "Unpin"};

// Whether an entry in a list of bounds or type arguments is one that takes a place in the facts.
bool Counts(Node entry) {
  switch (entry.kind()) {
    case Kind("lifetime"):
    case Kind("removed_trait_bound"):
    case Kind("use_bounds"):
    case Kind("type_binding"):
    case Kind("trait_bounds"):
    case Kind("attribute_item"):
      return false;
    default:
      return !absl::c_linear_search(kMarkerTraits, entry.text());
  }
}

}  // namespace

ExprId Extractor::VisitType(Node node) {
  switch (node.kind()) {
    case Kind("primitive_type"):
      return builder_.Library(node.text());
    case Kind("reference_type"):
    case Kind("pointer_type"):
    case Kind("higher_ranked_trait_bound"):
      return VisitType(node.Field("type"));
    case Kind("dynamic_type"):
    case Kind("abstract_type"):
      return VisitType(node.Field("trait"));
    case Kind("bracketed_type"):
      return VisitType(node.Child(0));
    case Kind("qualified_type"):
      // In `<T as Trait>::f`, the trait may say more of T than its bounds do.
      return builder_.Intersection({VisitType(node.Field("type")), VisitType(node.Field("alias"))});
    case Kind("bounded_type"):
      return builder_.Intersection(VisitTypes(node));
    case Kind("generic_type"):
    case Kind("generic_type_with_turbofish"):
      return VisitGenericType(node);
    case Kind("function_type"):
      return VisitFunctionType(node);
    case Kind("array_type"):
      Visit(node.Field("length"));
      return expressions_.Generic("slice", {VisitType(node.Field("element"))});
    case Kind("tuple_type"): {
      const Exprs parts = VisitTypes(node);
      return parts.size() == 1 && !node.HasToken(",") ? parts[0] : builder_.Tuple(parts);
    }
    case Kind("unit_type"):
      return builder_.Tuple({});
    case Kind("never_type"):
      return builder_.Null();
    case Kind("block"):
    case Kind("macro_invocation"):
      Visit(node);
      return 0;
    default:
      return !node || node.text() == "_" ? 0 : expressions_.Type(VisitPath(node));
  }
}

ExprId Extractor::VisitGenericType(Node node) {
  const Node list = node.Field("type_arguments");
  const ExprId type = builder_.Apply(VisitType(node.Field("type")), VisitTypes(list));
  Exprs associated;
  for (const Node entry : list.children()) {
    if (!entry.Is("type_binding")) continue;
    associated.push_back(
        builder_.NamedArgument(entry.Field("name").text(), VisitType(entry.Field("type"))));
  }
  return associated.empty() ? type : builder_.Special(kWithAssociatedTypes, type, associated);
}

ExprId Extractor::VisitFunctionType(Node node) {
  const DeclId id = builder_.Declare(DeclKind::kFunction);
  const auto inside = builder_.Enter(builder_.decl(id).scope);
  builder_.decl(id).parameters =
      builder_.List(VisitParameters(node.Field("parameters"), node.end()));
  const Node result = node.Field("return_type");
  builder_.decl(id).type = result ? VisitType(result) : builder_.Null();
  return builder_.Denote(id);
}

Exprs Extractor::VisitTypes(Node list) {
  Exprs types;
  for (const Node entry : list.children()) {
    if (Counts(entry)) types.push_back(VisitType(entry));
  }
  return types;
}

Exprs Extractor::VisitGenerics(Node item) {
  const Node list = item.Field("type_parameters");
  Exprs parameters;
  for (const Node entry : list.children()) {
    if (!entry.Is("type_parameter") && !entry.Is("const_parameter")) continue;
    const std::string_view name = entry.Field("name").text();
    parameters.push_back(builder_.TypeParameter(name, 0, VisitType(entry.Field("default_type"))));
    type_parameters_[{builder_.scope(), name}] = builder_.expr(parameters.back()).target;
  }
  for (const Node entry : list.children()) AddBounds(entry.Field("name"), entry.Field("bounds"));
  for (const Node entry : item.Find("where_clause").children()) {
    AddBounds(entry.Field("left"), entry.Field("bounds"));
  }
  return parameters;
}

// A method's bound on a parameter of its impl holds for the whole impl; code that compiles cannot
// tell the difference.
void Extractor::AddBounds(Node name, Node bounds) {
  const DeclId parameter = bounds ? FindTypeParameter(name.text()) : 0;
  Exprs all;
  if (const ExprId earlier = builder_.decl(parameter).type) all.push_back(earlier);
  for (const Node entry : bounds.children()) {
    if (!Counts(entry)) continue;
    const ExprId bound = VisitType(entry);
    if (parameter == 0 || !bounds_.emplace(parameter, entry.text()).second) continue;
    all.push_back(bound);
    if (entry.Is("function_type") || entry.Field("type").Is("function_type")) {
      callables_[parameter] = bound;
    }
  }
  if (parameter != 0) builder_.decl(parameter).type = builder_.Intersection(all);
}

DeclId Extractor::FindTypeParameter(std::string_view name) const {
  for (ScopeId at = builder_.scope(); at != 0; at = builder_.scope(at).parent) {
    const auto found = type_parameters_.find({at, name});
    if (found != type_parameters_.end()) return found->second;
  }
  return 0;
}

Path Extractor::VisitPath(Node node) {
  if (!node.Is("scoped_identifier") && !node.Is("scoped_type_identifier")) {
    return {std::nullopt, node};
  }
  const Node name = node.Field("name");
  const Node qualifier = node.Field("path");
  // `::name` is a crate's, which is looked up like any other name.
  if (!qualifier) return {std::nullopt, name};
  return {VisitType(qualifier), name};
}

}  // namespace codelore::ingest::rust
