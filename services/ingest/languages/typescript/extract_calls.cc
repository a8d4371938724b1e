// Extractor: calls, and the tests that calls declare.
#include "absl/algorithm/container.h"
#include "services/ingest/languages/typescript/extractor.h"

namespace codelore::ingest::typescript {
namespace {

constexpr std::string_view kTestFunctions[] = {"test", "it", "specify", "xit", "xtest", "fit"};
constexpr std::string_view kSuiteFunctions[] = {"describe", "suite", "context", "xdescribe"};
constexpr std::string_view kTestModifiers[] = {
    "concurrent", "each",       "fails",  "failing", "fixme",  "for", "only",
    "runIf",      "sequential", "serial", "skip",    "skipIf", "todo"};

// "it" for `it`, `it.only` and `it.each(table)`; "describe" for `test.describe`.
std::string_view TestFunctionOf(Node callee) {
  while (
      callee.Is("call_expression") ||
      (callee.Is("member_expression") && absl::c_linear_search(kTestModifiers, LastName(callee)))) {
    callee = callee.Child(0);
  }
  const std::string_view object = callee.Field("object").text();
  const bool is_framework =
      object.empty() || object == "test" || object == "Deno" || object == "QUnit" || object == "t";
  return is_framework ? LastName(callee) : "";
}

// The grammar takes `await f<T>(x)` for a call of `await f`.
bool IsMisplacedAwait(Node callee) { return callee.Is("await_expression"); }

}  // namespace

ExprId Extractor::VisitCall(Node node, ExprId result_type) {
  const Node written = node.Field("function");
  const Node callee_node = IsMisplacedAwait(written) ? written.Child(0) : written;
  const Node arguments_node = node.Field("arguments");
  if (const std::optional<ExprId> value = VisitBuiltinCall(callee_node, arguments_node)) {
    return *value;
  }
  const ExprId named = Visit(callee_node);
  const Exprs type_arguments = VisitTypes(node.Field("type_arguments"));
  const Exprs arguments = VisitArguments(node);
  const ExprId callee = builder_.Apply(named, type_arguments);
  ExprId call = builder_.Call(callee, arguments);
  if (result_type != 0 && type_arguments.empty() &&
      absl::c_any_of(arguments, [&](ExprId argument) { return TakesContext(argument); })) {
    // A second call, which is no use, gives the lambdas what the expected result tells of them.
    builder_.Call(Operate(kReturning, callee, {result_type}), arguments);
  }
  if (const Node first = arguments_node.Child(0); first.Is("identifier") && callee != 0) {
    guards_[first.start()] = callee;
  }
  NoteMixin(callee_node, arguments_node, arguments);
  if (callee_node.Is("member_expression") && IsInvoker(LastName(callee_node))) {
    call = Operate(kInvoked, call);
  }
  return IsMisplacedAwait(written) ? Await(call) : call;
}

std::optional<ExprId> Extractor::VisitBuiltinCall(Node callee, Node arguments) {
  const Node first = arguments.Child(0);
  if (callee.Is("import")) return Holding("Promise", Import(first));
  if (callee.text() == "require" && first) return Operate(kRequired, Import(first, kRequirePrefix));
  if (callee.Is("super")) {
    // Wrapped, so that the use in the `extends` clause stays a mention.
    const ExprId base = builder_.FirstKnown({0, body_.receiver.base});
    const ExprId call = builder_.New(base, VisitArguments(callee.parent()));
    return builder_.AddUse(UseKind::kCall, call, callee.start());
  }
  if (callee.text() == "Object.create" && !is_typed_ && arguments.child_count() == 1) {
    const ExprId prototype = Visit(first);
    builder_.Call(Visit(callee));
    const DeclId object = builder_.Declare(DeclKind::kObject);
    AddBases(object, {prototype});
    return builder_.Denote(object);
  }
  return std::nullopt;
}

Exprs Extractor::VisitArguments(Node call) {
  const Node list = call.Field("arguments");
  if (list.Is("template_string")) return {builder_.Spread(Visit(list))};
  Exprs arguments;
  for (const Node argument : list.children()) {
    // A test's body follows its title, or its title and options.
    const bool may_be_test =
        (arguments.size() == 1 || arguments.size() == 2) && IsFunctionExpression(argument);
    arguments.push_back(may_be_test ? VisitTestBody(call, argument) : VisitArgument(argument));
  }
  return arguments;
}

// A test is a node that its title names. A suite only lends its title to what it holds.
ExprId Extractor::VisitTestBody(Node call, Node function) {
  const Node title = call.Field("arguments").Child(0);
  if (!title.Is("string") && !title.Is("template_string")) return Visit(function);
  const std::string_view runner = TestFunctionOf(call.Field("function"));
  const std::string_view text = Unquoted(title).substr(0, Unquoted(title).find_first_of("\r\n"));
  if (absl::c_linear_search(kTestFunctions, runner)) {
    const Naming naming = {WholeStatement(call), title, text, Symbol::kTest};
    return VisitFunctionExpression(function, &naming, {});
  }
  const ExprId value = Visit(function);
  if (absl::c_linear_search(kSuiteFunctions, runner)) {
    builder_.decl(builder_.expr(value).target).name = builder_.Intern(text);
  }
  return value;
}

ExprId Extractor::VisitNew(Node node) {
  const ExprId named = Visit(node.Field("constructor"));
  const ExprId type = builder_.Apply(named, VisitTypes(node.Field("type_arguments")));
  return builder_.New(type, VisitArguments(node));
}

}  // namespace codelore::ingest::typescript
