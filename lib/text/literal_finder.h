// Finds one string in texts, 32 places at a time.
#ifndef CODELORE_LIB_TEXT_LITERAL_FINDER_H_
#define CODELORE_LIB_TEXT_LITERAL_FINDER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace codelore {

// Thread-safe.
class LiteralFinder {
 public:
  enum class Case : uint8_t { kExact, kAnyAscii };

  // `needle` must not be empty.
  LiteralFinder(std::string_view needle, Case letters);

  // As std::string_view::find.
  size_t Find(std::string_view text, size_t from = 0) const;

 private:
  // One byte of the needle. A byte of the text fits it if `byte | fold` is `value`.
  struct Probe {
    size_t offset;
    uint8_t fold;
    uint8_t value;
  };

  bool IsAt(const char* place) const;

  std::string needle_;
  Case letters_;
  // The whole needle is compared only where these fit.
  std::array<Probe, 3> probes_{};
};

}  // namespace codelore

#endif  // CODELORE_LIB_TEXT_LITERAL_FINDER_H_
