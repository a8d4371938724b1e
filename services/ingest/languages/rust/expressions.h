// Builds the expressions that Rust has both in syntax trees and in the tokens of a macro's
// arguments: paths, calls and fields.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_EXPRESSIONS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_EXPRESSIONS_H_

#include <optional>
#include <string_view>

#include "services/ingest/extract/facts_builder.h"
#include "services/ingest/languages/rust/vocabulary.h"

namespace codelore::ingest::rust {

// A path whose last name is not looked up yet, because what follows decides what it can be.
struct Path {
  std::optional<ExprId> qualifier;
  Node name;
};

class Expressions {
 public:
  explicit Expressions(FactsBuilder& builder) : builder_(builder) {}

  // Sets what `Self` denotes.
  FactsBuilder::Restore WithSelfType(ExprId type) { return {self_type_, type}; }
  ExprId self_type() const { return self_type_; }

  // A type or module.
  ExprId Type(const Path& path);
  // The same, without recording a use.
  ExprId Qualifier(const Path& path);
  ExprId Value(const Path& path);
  // A function, or a tuple struct or variant, which is constructed and not called.
  ExprId Call(const Path& path, ExprSpan type_arguments, ExprSpan arguments);
  ExprId MethodCall(ExprId receiver, Node name, ExprSpan type_arguments, ExprSpan arguments);
  ExprId MacroCall(const Path& path, ExprSpan arguments);
  ExprId Field(ExprId object, Node name);
  // A constant of the prelude that says what comes out of a value, such as "_try" for `?`.
  ExprId Yield(ExprId value, std::string_view member);
  ExprId Generic(std::string_view library_type, ExprSpan type_arguments);
  ExprId SliceOf(ExprId element);

 private:
  // Nothing unless the name is `self`, `super`, `crate` or `Self`.
  std::optional<ExprId> Keyword(const Path& path);
  ExprId Find(const Path& path, Spaces spaces);

  FactsBuilder& builder_;
  ExprId self_type_ = 0;
};

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_EXPRESSIONS_H_
