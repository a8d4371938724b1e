#include "services/ingest/languages/java/nominal/writing.h"

#include <algorithm>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "services/ingest/extract/source_text.h"

namespace codelore::ingest::nominal {
namespace {

// More than a node keeps of a signature.
constexpr size_t kMaxSignatureSource = 4000;

// Of JUnit, TestNG, kotlin.test, xUnit, NUnit and MSTest.
constexpr std::string_view kTestAnnotations[] = {
    "DataTestMethod", "Fact",        "ParameterizedTest", "RepeatedTest", "Test",  "TestCase",
    "TestCaseSource", "TestFactory", "TestMethod",        "TestTemplate", "Theory"};

bool MarksTest(std::string_view annotation) {
  annotation = annotation.substr(0, annotation.find('('));
  annotation.remove_prefix(annotation.find_last_of("@.") + 1);
  return absl::c_linear_search(kTestAnnotations, annotation);
}

std::string Signature(std::string_view file, uint32_t start, uint32_t end) {
  if (end <= start) return {};
  std::string_view text = absl::StripTrailingAsciiWhitespace(
      file.substr(start, std::min<size_t>(end - start, kMaxSignatureSource)));
  if (text.ends_with(';') || text.ends_with('=')) text.remove_suffix(1);
  return std::string(text);
}

void AppendTokens(Node node, std::string& out) {
  bool is_leaf = true;
  for (const Node child : node.all_children()) {
    is_leaf = false;
    if (!child.is_comment()) AppendTokens(child, out);
  }
  if (is_leaf) out.append(node.text());
}

}  // namespace

bool Modifiers::Has(std::string_view keyword) const {
  return absl::c_linear_search(keywords, keyword);
}

void ParameterList::Add(ExprId parameter, Node whole, Node type) {
  exprs.push_back(parameter);
  texts.push_back(whole.text());
  absl::StrAppend(&overload_key, DottedName(type), ",");
}

SymbolDraft& AddNode(FactsBuilder& builder, DeclId decl, SymbolKind kind, Node whole, Node name,
                     const Modifiers& modifiers, uint32_t signature_end) {
  SymbolDraft& symbol = builder.AddSymbol(decl, kind, whole, name);
  symbol.signature =
      Signature(builder.text(), std::max(modifiers.signature_start, whole.start()), signature_end);
  symbol.docstring = CommentBefore(whole, builder.text());
  symbol.decorators = modifiers.annotations;
  if (absl::c_any_of(modifiers.annotations, MarksTest)) symbol.flags |= Symbol::kTest;
  return symbol;
}

void SetParameters(FactsBuilder& builder, SymbolDraft& function, const ParameterList& parameters) {
  Decl& decl = builder.decl(function.decl);
  decl.parameters = builder.List(parameters.exprs);
  decl.overload_key = builder.Intern(parameters.overload_key);
  function.parameters = parameters.texts;
}

SymbolDraft& DeclarePrimaryConstructor(FactsBuilder& builder, Node whole_class, Node parameters,
                                       Node body) {
  const Node class_name = whole_class.Field("name");
  const DeclId decl = builder.Declare(DeclKind::kFunction, class_name.text());
  builder.decl(decl).flags = Decl::kNotVirtual;
  builder.Bind(kConstructor, {.value = builder.Denote(decl), .spaces = kFunctionSpace});
  SymbolDraft& symbol = builder.AddSymbol(decl, SymbolKind::kFunction, whole_class, class_name);
  symbol.end = HeaderEnd(whole_class, body);
  symbol.flags = Symbol::kExported;
  symbol.signature = absl::StrCat(class_name.text(),
                                  Signature(builder.text(), parameters.start(), parameters.end()));
  return symbol;
}

DeclId DeclareAnonymousClass(FactsBuilder& builder, std::string_view base, Node whole, Node body) {
  base = base.substr(0, base.find_first_of("<( \t\r\n"));
  const DeclId decl = builder.Declare(
      DeclKind::kClass, absl::StrCat("<anonymous", base.empty() ? "" : " ", base, ">"),
      {.flags = Scope::kImplicitMembers});
  // It starts at its body, so that what its constructor's arguments use is not counted as its own.
  builder.AddSymbol(decl, SymbolKind::kClass, body, NoNode(body)).signature =
      Signature(builder.text(), whole.start(), HeaderEnd(whole, body));
  return decl;
}

uint32_t HeaderEnd(Node whole, Node body) {
  if (!body) return whole.end();
  while (body.previous().is_comment()) body = body.previous();
  return body.start();
}

std::string DottedName(Node name) {
  std::string text;
  AppendTokens(name, text);
  return text;
}

std::string ExtensionName(std::string_view name) { return absl::StrCat(kExtensionMark, name); }

ExprId ExtensibleMember(FactsBuilder& builder, ExprId object, Node name, Spaces spaces) {
  const ExprId member = builder.Member(builder.Mention(object), name.text(), spaces);
  if (member == 0) return 0;
  const ExprId extension = builder.Identifier(ExtensionName(name.text()), name.start(), spaces);
  return builder.Special(kExtensible, member, {extension}, name.text());
}

ExprId CallNamed(FactsBuilder& builder, ExprId named, Node name, ExprSpan arguments,
                 ExprSpan type_arguments) {
  if (named == 0) return 0;
  const ExprId callee = builder.Special(kCallee, named, arguments, name.text());
  builder.AddUse(UseKind::kValue, callee, name.start());
  return builder.Call(builder.Apply(callee, type_arguments), arguments);
}

ExprId ImplicitCall(FactsBuilder& builder, ExprId object, std::string_view method,
                    ExprSpan arguments) {
  if (object == 0) return 0;
  const ExprId member = builder.Member(object, method, kFunctionSpace);
  return builder.Call(builder.Special(kCallee, member, arguments, method), arguments);
}

ExprId Arithmetic(FactsBuilder& builder, ExprId left, ExprId right) {
  // This keeps a long concatenation from becoming a deep expression.
  const ExprId text = builder.LibraryValue("String");
  return left == text || right == text ? text : builder.Special(kArithmetic, left, {right});
}

ExprId AddLambdaParameter(FactsBuilder& builder, DeclId lambda, std::string_view name, ExprId type,
                          Spaces spaces, Exprs& parameters) {
  const ExprId value =
      type ? builder.Instance(type) : builder.ContextParameter(lambda, parameters.size());
  builder.Bind(name, {.value = value, .spaces = spaces});
  parameters.push_back(builder.Parameter(name, type, ParameterKind::kRequired));
  return value;
}

}  // namespace codelore::ingest::nominal
