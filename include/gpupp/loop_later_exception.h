// A header runs before the iterations, but in the twin those before its exception come first, and may throw
// their own.
#ifndef GPUPP_LOOP_LATER_EXCEPTION_H
#define GPUPP_LOOP_LATER_EXCEPTION_H

#include <exception>

namespace gpupp::detail {

/// At its end, throws what it has kept, unless another exception is on its way.
class LaterException {
 public:
  LaterException() = default;
  LaterException(const LaterException&) = delete;
  LaterException& operator=(const LaterException&) = delete;
  ~LaterException() noexcept(false) {
    if (kept_ && std::uncaught_exceptions() == unwinding_) std::rethrow_exception(kept_);
  }

  /// Call in a handler. It rethrows gpupp's own errors and a thread's cancellation.
  void keep_current();

 private:
  std::exception_ptr kept_;
  int unwinding_ = 0;
};

}  // namespace gpupp::detail

#endif
