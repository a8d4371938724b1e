#include "services/ingest/languages/python/annotations.h"

#include <algorithm>
#include <initializer_list>

#include "absl/strings/ascii.h"

namespace codelore::ingest::python {
namespace {

constexpr int kMaxNesting = 32;

bool IsOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

// Forms that say something about a type without changing it.
bool IsQualifier(std::string_view name) {
  return IsOneOf(name, {"Optional", "Annotated", "ClassVar", "Final", "Required", "NotRequired",
                        "ReadOnly", "InitVar"});
}

class AnnotationReader {
 public:
  AnnotationReader(FactsBuilder& builder, Node annotation, Exprs* arguments)
      : builder_(builder),
        text_(builder.text().substr(0, annotation.end())),
        at_(annotation.start()),
        all_arguments_(arguments) {}

  ExprId ReadUnion(int depth) {
    if (depth > kMaxNesting) return 0;
    Exprs alternatives = {ReadOne(depth)};
    while (Consume('|')) alternatives.push_back(ReadOne(depth));
    return builder_.Union(alternatives);
  }

 private:
  ExprId ReadOne(int depth) {
    if (Consume('(')) {
      const ExprId inner = ReadUnion(depth + 1);
      SkipPast(')');
      return inner;
    }
    ExprId type = 0;
    std::string_view name;
    do {
      name = ReadName();
      if (name.empty()) return 0;
      const uint32_t position = at_ - name.size();
      type = type ? builder_.Member(type, name) : builder_.Identifier(name, position);
      builder_.AddUse(UseKind::kMention, type, position);
    } while (Consume('.'));
    if (Consume('[')) return ReadSubscript(type, name, depth + 1);
    if (IsOneOf(name, {"None", "NoReturn", "Never"})) return builder_.Null();
    if (name == "Self") return builder_.TypeOf(builder_.Self(builder_.Enclosing(DeclKind::kClass)));
    return IsQualifier(name) || IsOneOf(name, {"Any", "object", "Callable"}) ? 0 : type;
  }

  ExprId ReadSubscript(ExprId generic, std::string_view name, int depth) {
    if (name == "Literal" || IsQualifier(name)) {
      const ExprId inner = name == "Literal" ? builder_.Library("str") : ReadUnion(depth);
      SkipPast(']');
      return inner;
    }
    if (name == "Callable") return ReadCallable(depth);
    const size_t start = at_;
    const Exprs arguments = ReadList(depth);
    if (name == "Union") return builder_.Union(arguments);
    if (name == "type" || name == "Type") {
      return builder_.TypeOf(builder_.ClassOf(builder_.Instance(arguments[0])));
    }
    if (name == "tuple" || name == "Tuple") {
      const bool is_repeated = text_.substr(start, at_ - start).ends_with("...]");
      return is_repeated ? builder_.Apply(builder_.Library("tuple"), {arguments[0]})
                         : builder_.Tuple(arguments);
    }
    if (all_arguments_ != nullptr) {
      all_arguments_->insert(all_arguments_->end(), arguments.begin(), arguments.end());
    }
    return builder_.Apply(generic, arguments);
  }

  ExprId ReadCallable(int depth) {
    Exprs parameters;
    if (Consume('[')) {
      for (const ExprId type : ReadList(depth)) {
        parameters.push_back(builder_.Parameter("", type, ParameterKind::kOptional));
      }
    }
    SkipItem();
    Consume(',');
    const DeclId function = builder_.Declare(DeclKind::kFunction);
    builder_.decl(function).parameters = builder_.List(parameters);
    builder_.decl(function).type = ReadUnion(depth);
    SkipPast(']');
    return builder_.Denote(function);
  }

  // Reads past the closing bracket. The result is never empty.
  Exprs ReadList(int depth) {
    Exprs items;
    do {
      items.push_back(ReadUnion(depth));
      SkipItem();
    } while (Consume(','));
    Consume(']');
    return items;
  }

  std::string_view ReadName() {
    SkipBlanks();
    const size_t start = at_;
    while (at_ < text_.size() &&
           (absl::ascii_isalnum(text_[at_]) || text_[at_] == '_' || (text_[at_] & 0x80))) {
      ++at_;
    }
    return text_.substr(start, at_ - start);
  }

  // Stops before the next comma or closing bracket at this depth.
  void SkipItem() {
    for (int open = 0; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '[' || c == '(' || c == '{') ++open;
      if (c == ']' || c == ')' || c == '}') --open;
      if (open < 0 || (c == ',' && open == 0)) return;
    }
  }

  void SkipPast(char closing) {
    do {
      SkipItem();
    } while (Consume(','));
    Consume(closing);
  }

  // Quotes count as blanks.
  void SkipBlanks() {
    while (at_ < text_.size()) {
      if (text_[at_] == '#') {
        at_ = std::min(text_.find('\n', at_), text_.size());
      } else if (std::string_view(" \t\r\n\\\"'").find(text_[at_]) != text_.npos) {
        ++at_;
      } else {
        return;
      }
    }
  }

  bool Consume(char c) {
    SkipBlanks();
    const bool found = at_ < text_.size() && text_[at_] == c;
    at_ += found;
    return found;
  }

  FactsBuilder& builder_;
  const std::string_view text_;
  size_t at_;
  Exprs* const all_arguments_;
};

}  // namespace

ExprId ReadAnnotation(FactsBuilder& builder, Node annotation, Exprs* arguments) {
  return annotation ? AnnotationReader(builder, annotation, arguments).ReadUnion(0) : 0;
}

bool IsSpecialForm(std::string_view name) {
  return IsQualifier(name) || IsOneOf(name, {"Union", "Callable", "Type", "Tuple"});
}

}  // namespace codelore::ingest::python
