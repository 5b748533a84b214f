#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <system_error>

namespace gpupp::prolog {

// Owns a file descriptor.
class Descriptor {
 public:
  // `number` is the result of a system call. If that failed, throws std::system_error with `failure`.
  Descriptor(int number, const char* failure) : number_(number) {
    if (number < 0) throw std::system_error(errno, std::generic_category(), failure);
  }
  ~Descriptor() { close(number_); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int get() const { return number_; }

 private:
  int number_;
};

}  // namespace gpupp::prolog
