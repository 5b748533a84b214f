#include "gpupp/error.h"
#include "gpupp/loop_later_exception.h"

namespace gpupp::detail {

void LaterException::keep_current() {
  try {
    throw;
  } catch (const error&) {
    throw;
  } catch (...) {
    kept_ = std::current_exception();
    if (!kept_) throw;
    unwinding_ = std::uncaught_exceptions();
  }
}

}  // namespace gpupp::detail
