// How the host side of a gpu loop reports a failure.
#ifndef GPUPP_LOOP_ERROR_H
#define GPUPP_LOOP_ERROR_H

#include "error.h"

namespace gpupp::detail {

/// Where a gpu loop stands in the user's source.
struct Site {
  const char* file;
  int line;
};

/// Throws a gpupp::error that names the loop. The built-ins keep <cstdio> out of the user's global scope.
[[noreturn, gnu::format(printf, 2, 3)]] inline void fail_loop(Site site, const char* format, ...) {
  char cause[512];
  __builtin_va_list arguments;
  __builtin_va_start(arguments, format);
  __builtin_vsnprintf(cause, sizeof cause, format, arguments);
  __builtin_va_end(arguments);
  char message[4096];
  __builtin_snprintf(message, sizeof message, "%s:%d: %s", site.file, site.line, cause);
  throw error(message);
}

}  // namespace gpupp::detail

#endif
