#include "tests/fuzz/seeds.h"

#include <glob.h>

#include <fstream>
#include <iostream>
#include <sstream>

#include "lib/encoding/file_name.h"
#include "re2/re2.h"

namespace codelore::fuzzing {
namespace {

constexpr size_t kLargestStartingPoint = 4096;

std::string Expand(std::string_view text) {
  static constexpr LazyRE2 kRepeat = {"(?s)(.*?)«(.*?)×([0-9]+)»"};
  std::string expanded;
  std::string_view before;
  std::string_view piece;
  for (int times = 0; RE2::Consume(&text, *kRepeat, &before, &piece, &times);) {
    expanded += before;
    while (times-- > 0) expanded += piece;
  }
  return UnescapeFileName(expanded.append(text));
}

std::string ReadFile(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path).rdbuf();
  return std::move(bytes).str();
}

}  // namespace

std::vector<std::string> SeedsIn(const std::string& path) {
  const std::string file = ReadFile(path);
  std::vector<std::string> seeds;
  for (std::string_view seed :
       absl::StrSplit(absl::StripSuffix(file, "\n"), "\n%%", absl::SkipEmpty())) {
    TakeLine(seed);
    seeds.push_back(Expand(seed));
  }
  return seeds;
}

std::vector<std::string> SeedsOf(const Target& target) {
  return SeedsIn(absl::StrCat("tests/fuzz/seeds/", target.name, ".txt"));
}

std::vector<std::string> StartingPointsOf(const Target& target) {
  std::vector<std::string> seeds = SeedsOf(target);
  if (glob_t found = {}; target.examples != nullptr) {
    CHECK_EQ(glob(target.examples, 0, nullptr, &found), 0) << target.examples;
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
      seeds.push_back(ReadFile(path));
    }
    globfree(&found);
  }
  std::erase_if(seeds, [](const std::string& seed) { return seed.size() > kLargestStartingPoint; });
  CHECK(!seeds.empty()) << target.name << " has no seeds under the working folder";
  return seeds;
}

const Target& TargetNamed(std::string_view name) {
  if (const auto found = Targets().find(name); found != Targets().end()) return found->second;
  std::cerr << "There is no target \"" << name << "\". There are:\n";
  for (const auto& [known, target] : Targets()) std::cerr << "  " << known << '\n';
  std::exit(2);
}

}  // namespace codelore::fuzzing
