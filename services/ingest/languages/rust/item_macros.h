// Some macros only put a condition on the items that they are given, as `cfg_if!` does, and the
// grammar sees those items as bare tokens.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_RUST_ITEM_MACROS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_RUST_ITEM_MACROS_H_

#include <optional>
#include <string>
#include <string_view>

#include "services/ingest/extract/syntax.h"

namespace codelore::ingest::rust {

// A copy of `text`, whose tree is `root`, with each macro around nothing but items blanked out.
// Nothing if there is none.
std::optional<std::string> UnwrapItemMacros(const TSLanguage* grammar, Node root,
                                            std::string_view text);

}  // namespace codelore::ingest::rust

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_RUST_ITEM_MACROS_H_
