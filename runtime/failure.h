#ifndef GPUPP_RUNTIME_FAILURE_H
#define GPUPP_RUNTIME_FAILURE_H

#include <exception>
#include <stdexcept>
#include <string>
#include <utility>

#include "gpupp/error.h"

namespace gpupp::detail {

/// A cause without a place. The runtime's entry points add the place and throw gpupp::error.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Carries the body's own exception to the caller.
class BodyException : public Failure {
 public:
  explicit BodyException(std::exception_ptr thrown) : Failure(""), thrown_(std::move(thrown)) {}
  [[noreturn]] void rethrow() const { std::rethrow_exception(thrown_); }

 private:
  std::exception_ptr thrown_;
};

/// Runs `work`, and turns what it throws into a gpupp::error that starts with `place()`.
template <class Place, class Work>
auto at_place(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const error&) {
    throw;
  } catch (const BodyException& carrier) {
    carrier.rethrow();
  } catch (const std::exception& cause) {
    throw error((std::string(place()) + ": " + cause.what()).c_str());
  }
}

}  // namespace gpupp::detail

#endif
