// Questions about single syntax nodes, which the three grammars answer alike.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_SHAPES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_SHAPES_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "services/ingest/extract/syntax.h"

namespace codelore::ingest::typescript {

// Without its quotes if it is a string or template; escapes stay as written.
std::string_view Unquoted(Node node);
// A string, or a template without substitutions.
bool IsPlainString(Node node);
// Looks through parentheses and `!`.
Node Unwrapped(Node expression);
// "b" for `b` and `a.b`.
std::string_view LastName(Node expression);
bool IsCapitalized(std::string_view name);
// Whether it is one of the methods by which a function is run or bound.
bool IsInvoker(std::string_view name);

bool IsFunctionExpression(Node node);
// `require(…)` or `await import(…)`, or a member of one.
bool IsImportExpression(Node node);
// The `K in T` of a mapped type.
Node MappedClauseOf(Node object_type);
// Whether control never reaches the end of the statement.
bool AlwaysLeaves(Node statement);

// A declaration with the `export` and `declare` before it.
Node WholeStatement(Node declaration);
// Where the first token after its decorators starts.
uint32_t StartAfterDecorators(Node declaration);
// The first of the decorators that stand before a class member as its siblings; or else the member.
Node FirstDecoratorBefore(Node member);
// The text of `whole` from `start` up to `body`. Without a body it is the first line, unless that
// ends inside a parameter list.
std::string SignatureBetween(std::string_view file, uint32_t start, Node whole, Node body);
// The comment that opens the file, if a blank line or an import follows it.
std::string FileComment(Node program);

}  // namespace codelore::ingest::typescript

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_TYPESCRIPT_SHAPES_H_
