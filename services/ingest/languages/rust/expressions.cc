#include "services/ingest/languages/rust/expressions.h"

#include "absl/algorithm/container.h"
#include "absl/strings/numbers.h"

namespace codelore::ingest::rust {
namespace {

constexpr std::string_view kDivergingMacros[] = {"compile_error", "panic", "todo", "unimplemented",
                                                 "unreachable"};

}  // namespace

std::optional<ExprId> Expressions::Keyword(const Path& path) {
  const std::string_view name = path.name.text();
  if (name == "Self") return self_type_;
  if (name == "crate" || name == "$crate") return builder_.Module(kCrateRoot);
  if (name != "self" && name != "super") return std::nullopt;
  ExprId module = path.qualifier.value_or(0);
  if (!path.qualifier) {
    const DeclId around = builder_.Enclosing(DeclKind::kModule);
    module = around ? builder_.Denote(around) : builder_.Module(kOwnModule);
  }
  return name == "self" ? module : builder_.Special(kParentModule, module);
}

ExprId Expressions::Find(const Path& path, Spaces spaces) {
  if (path.qualifier) return builder_.Member(*path.qualifier, path.name.text(), spaces);
  return builder_.Identifier(path.name.text(), path.name.start(), spaces);
}

ExprId Expressions::Qualifier(const Path& path) {
  const std::optional<ExprId> keyword = Keyword(path);
  return keyword ? *keyword : Find(path, kTypeSpace);
}

ExprId Expressions::Type(const Path& path) {
  const ExprId type = Qualifier(path);
  // A module is no node.
  if (!IsCapitalised(path.name.text()) || path.name.text() == "Self") return type;
  return builder_.AddUse(UseKind::kMention, type, path.name.start());
}

ExprId Expressions::Value(const Path& path) {
  if (path.name.text() == "Self") return builder_.Instance(self_type_);
  const ExprId value = builder_.AddUse(
      UseKind::kValue, Find(path, path.qualifier ? kPathSpaces : kValueSpace), path.name.start());
  // The name of a unit struct is its value.
  return IsCapitalised(path.name.text()) ? builder_.Instance(value) : value;
}

ExprId Expressions::Call(const Path& path, ExprSpan type_arguments, ExprSpan arguments) {
  const std::string_view name = path.name.text();
  ExprId callee =
      name == "Self" ? self_type_ : Find(path, path.qualifier ? kPathSpaces : kValueSpace);
  if (IsCapitalised(name)) {
    Exprs fields;
    for (const ExprId argument : arguments) {
      fields.push_back(builder_.NamedArgument(absl::StrCat(fields.size()), argument));
    }
    if (name != "Self") builder_.AddUse(UseKind::kValue, callee, path.name.start());
    // A function with a capital, as in a foreign interface, is thus only a possible call.
    return builder_.Special(kConstruct, builder_.Apply(callee, type_arguments), fields);
  }
  if (path.qualifier && !arguments.empty()) {
    callee = builder_.Special(kImplementation, callee, {arguments[0]}, name);
  }
  builder_.AddUse(UseKind::kValue, callee, path.name.start());
  return builder_.Call(builder_.Apply(callee, type_arguments), arguments);
}

ExprId Expressions::MethodCall(ExprId receiver, Node name, ExprSpan type_arguments,
                               ExprSpan arguments) {
  const ExprId method = builder_.Member(receiver, name, kFunctionSpace);
  if (name.text() != "collect" || type_arguments.size() != 1) {
    return builder_.Call(builder_.Apply(method, type_arguments), arguments);
  }
  return builder_.Special(kFilled, type_arguments[0], {builder_.Call(method, arguments)});
}

ExprId Expressions::MacroCall(const Path& path, ExprSpan arguments) {
  const std::string_view name = path.name.text();
  const ExprId call =
      builder_.Call(builder_.AddUse(UseKind::kValue, Find(path, kMacroSpace), path.name.start()));
  const ExprId first = arguments.empty() ? 0 : arguments[0];
  if (name == "vec") return builder_.Instance(Generic("Vec", {builder_.TypeOf(first)}));
  if (name == "format") return builder_.LibraryValue("String");
  if (name == "dbg" || name == "pin") return first;
  return absl::c_linear_search(kDivergingMacros, name) ? builder_.Null() : call;
}

ExprId Expressions::Field(ExprId object, Node name) {
  const ExprId field = builder_.Mention(builder_.Member(object, name, kFieldSpace));
  uint32_t number = 0;
  return absl::SimpleAtoi(name.text(), &number) ? builder_.Item(object, number, field) : field;
}

ExprId Expressions::Yield(ExprId value, std::string_view member) {
  return value ? builder_.Member(value, member, kValueSpace) : 0;
}

ExprId Expressions::Generic(std::string_view library_type, ExprSpan type_arguments) {
  return builder_.Apply(builder_.Library(library_type), type_arguments);
}

ExprId Expressions::SliceOf(ExprId element) {
  return builder_.Instance(Generic("slice", {builder_.TypeOf(element)}));
}

}  // namespace codelore::ingest::rust
