// An owned file descriptor.
#ifndef CODELORE_CLI_HOST_DESCRIPTOR_H_
#define CODELORE_CLI_HOST_DESCRIPTOR_H_

#include <unistd.h>

#include <utility>

namespace codelore::cli {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.Release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (valid()) close(number_);
  }

  bool valid() const { return number_ >= 0; }
  int get() const { return number_; }
  int Release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

}  // namespace codelore::cli

#endif  // CODELORE_CLI_HOST_DESCRIPTOR_H_
