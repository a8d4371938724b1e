// Tells code for one operating system from its twins for others, by paths and #if conditions. Code
// that names no system counts as built for Linux; code for any system but that is called foreign.
#ifndef CODELORE_SERVICES_INGEST_LANGUAGES_CPP_PLATFORMS_H_
#define CODELORE_SERVICES_INGEST_LANGUAGES_CPP_PLATFORMS_H_

#include <optional>
#include <span>
#include <string_view>

#include "services/ingest/languages/cpp/lexer.h"

namespace codelore::ingest::cpp {

// kOtherUnix stands for all the rest.
enum class Platform { kAny, kUnix, kLinux, kApple, kWindows, kOtherUnix };

inline bool IsForeign(Platform platform) { return platform > Platform::kLinux; }

// By the last word that names one: src/unix/darwin.c, env_posix.cc.
Platform PlatformOfPath(std::string_view path);

// Whether a build that has a file for `asking` also has one for `other`.
bool IsBuiltWith(Platform asking, Platform other);

// What an #if condition is on Linux. Nothing if it depends on more than the system.
std::optional<bool> HoldsOnLinux(std::span<const Lexeme> condition);

}  // namespace codelore::ingest::cpp

#endif  // CODELORE_SERVICES_INGEST_LANGUAGES_CPP_PLATFORMS_H_
