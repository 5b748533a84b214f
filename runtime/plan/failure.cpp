#include "runtime/plan/failure.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <string_view>

namespace gpupp::plan {

void print_error(const std::string& message) {
  // The runtime puts either a file and line or this name first.
  constexpr std::string_view name = "gpupp: ";
  std::fprintf(stderr, "gpupp: error: %s\n", message.c_str() + (message.starts_with(name) ? name.size() : 0));
}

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
