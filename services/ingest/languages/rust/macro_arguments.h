// Reads the tokens that a macro is given. The grammar does not parse them and they may be in any
// language, so this picks out what looks like an expression, and passes over everything else.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MACRO_ARGUMENTS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MACRO_ARGUMENTS_H_

#include "services/ingest/languages/rust/expressions.h"

namespace codelore::ingest::rust {

// Records the call of `macro` and the uses among its `tokens`, and returns its value.
ExprId ReadMacroCall(FactsBuilder& builder, Expressions& expressions, const Path& macro,
                     Node tokens);

// Records the uses in what a macro expands to, and returns its value. Only its own variables and
// paths from `$crate` mean the same wherever the macro is used, so other names are unknown.
ExprId ReadMacroBody(FactsBuilder& builder, Expressions& expressions, Node tokens);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_MACRO_ARGUMENTS_H_
