// Stands in for the preprocessor, which cannot be run without a build. It makes a copy of one file
// that the grammar can parse, with every byte at its own offset, and lists what it took out.
//
// Directives are blanked. Of an #if, all branches stay if each is whole by itself, and else the
// first. Macros are never expanded: their uses are told by convention and position (macro_uses.h).
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_PREPROCESS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_PREPROCESS_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"

namespace codelore::ingest::cpp {

struct MacroDefinition {
  std::string_view directive;
  std::string_view name;
  // With their parentheses. Empty unless the macro is like a function.
  std::string_view parameters;
  bool has_body = false;
};

// A use of a macro that the copy no longer has.
struct HiddenMacro {
  std::string_view name;
  // With its arguments.
  std::string_view whole;
  // It says something of the declaration that it stands in or before.
  bool is_annotation = false;
};

// A macro that stands where a function's type, name and parameters would.
struct MacroHead {
  std::string_view name;
  std::vector<std::string_view> arguments;
};

// All views are into `source`, and all lists in its order.
struct Preprocessed {
  uint32_t OffsetOf(std::string_view part) const { return part.data() - source.data(); }
  // Overwrites that part of the copy with `text` and then spaces. Line breaks go too.
  void Replace(std::string_view part, std::string_view text = {});

  // Whether the offset is in one of `foreign`.
  bool IsForeign(uint32_t offset) const;
  bool IsMostlyForeign() const;

  std::string_view source;
  std::string copy;
  // Each with its opening quote or angle bracket, and without the closing one.
  std::vector<std::string_view> includes;
  // Where the grammar allows one, the copy keeps `#define NAME`.
  std::vector<MacroDefinition> macros;
  std::vector<HiddenMacro> hidden;
  // The outermost branches that Linux does not take (platforms.h).
  std::vector<std::string_view> foreign;
  // By the offset of the head's last byte. The copy has `T f()` there.
  absl::flat_hash_map<uint32_t, MacroHead> heads;
  // The offset of each "=" that stands for the comma of ASSIGN_OR_RETURN(auto x, F()).
  absl::flat_hash_set<uint32_t> unwrapping;
};

Preprocessed Preprocess(std::string_view source);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_PREPROCESS_H_
