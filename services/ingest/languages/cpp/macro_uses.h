// Rewrites the uses of macros that would not parse as C or C++:
//
//   class API Canvas {                 an annotation        is blanked
//   int count GUARDED_BY(mutex);
//   BEGIN_NAMESPACE                    a line of its own    is blanked
//   PUBLIC(char*) Name(void);          a wrapped type       char* Name(void);
//   UNUSED(static int Size()) {        a wrapped head       static int Size() {
//   TEST(Suite, Name) {                a function's head    T f() {
//   ASSIGN_OR_RETURN(auto x, F());     a declaration        auto x = F();
//   for_each(item, list) {             a loop's head        for_each(item, list);{
//   x = va_arg(list, char*);           a type as argument   x = va_arg(list, 0);
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_MACRO_USES_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_MACRO_USES_H_

#include <span>

#include "services/ingest/languages/cpp/lexer.h"
#include "services/ingest/languages/cpp/preprocess.h"

namespace codelore::ingest::cpp {

// `lexemes` are those that `out.copy` still has.
void RewriteMacroUses(std::span<const Lexeme> lexemes, Preprocessed& out);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_MACRO_USES_H_
