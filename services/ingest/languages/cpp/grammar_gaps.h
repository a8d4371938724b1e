// Rewrites valid C and C++ that the grammars reject into a form with the same calls:
//
//   void f(Options options = {});   int bits : 4 = 0;   new Node*[size]   "%" PRIu64 "\n"
//   void (Class::*method)();        (object->*method)()   void f(Node* = nullptr);
//   extern template class Box<int>;   g(typename T::Size{0})   Node* absl_nonnull node
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_GRAMMAR_GAPS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_GRAMMAR_GAPS_H_

#include <span>

#include "services/ingest/languages/cpp/lexer.h"
#include "services/ingest/languages/cpp/preprocess.h"

namespace codelore::ingest::cpp {

// `lexemes` are those that `out.copy` still has.
void RewriteGrammarGaps(std::span<const Lexeme> lexemes, Preprocessed& out);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_GRAMMAR_GAPS_H_
