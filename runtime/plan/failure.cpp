#include "runtime/plan/failure.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

namespace gpupp::plan {

void print_error(const std::string& message) { std::fprintf(stderr, "gpupp: error: %s\n", message.c_str()); }

void fail(const std::string& message) {
  constexpr int status = 255;
  // Only one thread may call exit(), and that only once, though a static destructor may fail too.
  static std::recursive_mutex first_failure;
  static bool is_exiting = false;
  first_failure.lock();
  print_error(message);
  if (is_exiting) {
    std::fflush(nullptr);
    std::_Exit(status);
  }
  is_exiting = true;
  std::exit(status);
}

}  // namespace gpupp::plan
