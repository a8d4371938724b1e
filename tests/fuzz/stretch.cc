// Looks for deep recursion, quadratic time and runaway memory, which short inputs never show. It
// repeats one or two pieces of a seed until the input is large: "f(x)" becomes "f(f(f(...x...)))".
//
//   stretch                        lists the targets
//   stretch TARGET SECONDS FILE    FILE keeps the input that failed, in the notation of seeds.h
//   stretch TARGET FILE            runs such a file again
//
// It belongs in the optimised build, whose stack frames and speed are those that users have.
#include <sys/resource.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <iostream>
#include <random>

#include "absl/log/globals.h"
#include "absl/log/initialize.h"
#include "lib/encoding/file_name.h"
#include "tests/fuzz/seeds.h"

namespace codelore::fuzzing {
namespace {

// Each size is four times the last, so quadratic time grows sixteenfold. An input goes on to the
// next size only while it looks suspect.
struct Step {
  size_t bytes;
  double least_seconds;
  double least_growth;
};
constexpr Step kSteps[] = {{32 << 10, 0, 0}, {128 << 10, 0.015, 7}, {512 << 10, 0.4, 9}};

constexpr unsigned kSecondsUntilAlarm = 120;
constexpr int64_t kMostMemoryKiB = 2 << 20;

class Stretcher {
 public:
  explicit Stretcher(std::vector<std::string> seeds) : seeds_(std::move(seeds)) {}

  // Picks anew.
  void Next() {
    std::string_view rest = seeds_[Below(seeds_.size())];
    parts_[0] = TakeTokens(rest, Below(CountTokens(rest) + 1));
    parts_[1] = TakeTokens(rest, 1 + Below(Below(2) == 0 ? 4 : 24));
    parts_[2] = TakeTokens(rest, Below(12));
    parts_[3] = TakeTokens(rest, Below(2) * (1 + Below(4)));
    parts_[4] = rest;
  }

  void Resize(size_t bytes) {
    times_ = bytes / std::max<size_t>(parts_[1].size() + parts_[3].size(), 1);
  }

  std::string Input() const {
    std::string input;
    for (size_t i = 0; i < parts_.size(); ++i) {
      for (size_t left = i % 2 == 0 ? 1 : times_; left > 0; --left) input += parts_[i];
    }
    return input;
  }

  std::string Notation() const {
    std::string text = "%%\n";
    for (size_t i = 0; i < parts_.size(); ++i) {
      const std::string part = absl::StrReplaceAll(EscapeFileName(parts_[i]), {{"\\x0a", "\n"}});
      text += i % 2 == 0 || part.empty() ? part : absl::StrCat("«", part, "×", times_, "»");
    }
    return text + "\n";
  }

 private:
  size_t Below(size_t bound) { return random_() % bound; }

  // A token is a word, a character that is not ASCII, or any other byte.
  static std::string_view TakeTokens(std::string_view& text, size_t count) {
    size_t end = 0;
    for (; count > 0 && end < text.size(); --count) {
      const bool is_word = absl::ascii_isalnum(text[end++]);
      while (end < text.size() &&
             ((is_word && absl::ascii_isalnum(text[end])) || (text[end] & 0xc0) == 0x80)) {
        ++end;
      }
    }
    return std::exchange(text, text.substr(end)).substr(0, end);
  }

  static size_t CountTokens(std::string_view text) {
    size_t count = 0;
    while (!TakeTokens(text, 1).empty()) ++count;
    return count;
  }

  const std::vector<std::string> seeds_;
  std::mt19937_64 random_{std::random_device()()};
  // The second and the fourth are repeated.
  std::array<std::string_view, 5> parts_;
  size_t times_ = 0;
};

double CpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

double SecondsToRun(const Target& target, std::string_view input) {
  const double start = CpuSeconds();
  alarm(kSecondsUntilAlarm);
  target.run(input);
  rusage usage = {};
  getrusage(RUSAGE_SELF, &usage);
  CHECK_LE(usage.ru_maxrss, kMostMemoryKiB);
  return CpuSeconds() - start;
}

bool GrowsTooFast(const Target& target, Stretcher& stretcher, const std::string& file) {
  double last = 0;
  for (const Step& step : kSteps) {
    stretcher.Resize(step.bytes);
    std::ofstream(file) << stretcher.Notation();
    const double taken = SecondsToRun(target, stretcher.Input());
    if (taken < step.least_seconds || taken < last * step.least_growth) return false;
    last = taken;
  }
  std::cerr << "The time grows faster than the input, to " << last << " s.\n";
  return true;
}

int Stretch(const Target& target, double seconds, const std::string& file) {
  Stretcher stretcher(StartingPointsOf(target));
  int runs = 0;
  for (; CpuSeconds() < seconds; ++runs) {
    stretcher.Next();
    if (GrowsTooFast(target, stretcher, file)) return 1;
  }
  std::filesystem::remove(file);
  std::cout << runs << '\n' << std::flush;
  return 0;
}

}  // namespace
}  // namespace codelore::fuzzing

int main(int argc, char** argv) {
  namespace fuzzing = codelore::fuzzing;
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverity::kFatal);
  if (double seconds = 0; argc == 4 && absl::SimpleAtod(argv[2], &seconds)) {
    std::quick_exit(fuzzing::Stretch(fuzzing::TargetNamed(argv[1]), seconds, argv[3]));
  }
  if (argc == 3) {
    for (const std::string& input : fuzzing::SeedsIn(argv[2])) {
      std::cout << fuzzing::SecondsToRun(fuzzing::TargetNamed(argv[1]), input) << " s\n";
    }
    return 0;
  }
  for (const auto& [name, target] : fuzzing::Targets()) std::cout << name << '\n';
  return argc == 1 ? 0 : 2;
}
