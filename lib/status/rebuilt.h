// How a service says that it met a damaged index and has rebuilt it, so that the call can be
// repeated.
#ifndef CODELORE_LIB_STATUS_REBUILT_H_
#define CODELORE_LIB_STATUS_REBUILT_H_

#include <string_view>

namespace codelore {

// The message of that UNAVAILABLE contains these words.
inline constexpr std::string_view kIndexRebuilt = "the index was damaged and has been rebuilt";

}  // namespace codelore

#endif  // CODELORE_LIB_STATUS_REBUILT_H_
