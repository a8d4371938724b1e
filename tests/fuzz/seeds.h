// The inputs that fuzzing starts from, and that once failed.
//
// A target's are in tests/fuzz/seeds/NAME.txt. Each follows a line that starts with "%%" and may
// say what it shows, and lacks its last line ending. \xNN stands for a byte, and «TEXT×N» for N
// times TEXT.
#ifndef CODELORE_TESTS_FUZZ_SEEDS_H_
#define CODELORE_TESTS_FUZZ_SEEDS_H_

#include <string>
#include <string_view>
#include <vector>

#include "lib/fuzzing/target.h"

namespace codelore::fuzzing {

std::vector<std::string> SeedsIn(const std::string& path);

// These read from the working folder, which is the root of the project.
std::vector<std::string> SeedsOf(const Target& target);
// Those that are small enough to mutate, and the target's examples.
std::vector<std::string> StartingPointsOf(const Target& target);

// Ends the process with the list of targets if there is none of that name.
const Target& TargetNamed(std::string_view name);

}  // namespace codelore::fuzzing

#endif  // CODELORE_TESTS_FUZZ_SEEDS_H_
