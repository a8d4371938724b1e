// Looks for deep recursion, quadratic time and runaway memory, which short inputs never show. It
// repeats one or two pieces of a seed until the input is large: "f(x)" becomes "f(f(f(...x...)))".
//
//   stretch                        lists the targets
//   stretch TARGET SECONDS FILE    FILE keeps the input that failed, in the notation of seeds.h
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

constexpr size_t kStretchedBytes = 256 << 10;
constexpr double kMostSeconds = 2;
constexpr unsigned kSecondsUntilAlarm = 30;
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
    times_ = kStretchedBytes / std::max<size_t>(parts_[1].size() + parts_[3].size(), 1);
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

int Stretch(const Target& target, double seconds, const std::string& file) {
  Stretcher stretcher(StartingPointsOf(target));
  int runs = 0;
  for (; CpuSeconds() < seconds; ++runs) {
    stretcher.Next();
    std::ofstream(file) << stretcher.Notation();
    const std::string input = stretcher.Input();
    const double start = CpuSeconds();
    alarm(kSecondsUntilAlarm);
    target.run(input);
    rusage usage = {};
    getrusage(RUSAGE_SELF, &usage);
    if (const double taken = CpuSeconds() - start;
        taken > kMostSeconds || usage.ru_maxrss > kMostMemoryKiB) {
      std::cerr << "It took " << taken << " s and " << usage.ru_maxrss / 1024 << " MiB.\n";
      return 1;
    }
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
  for (const auto& [name, target] : fuzzing::Targets()) std::cout << name << '\n';
  return argc == 1 ? 0 : 2;
}
