#ifndef GPUPP_ERROR_H
#define GPUPP_ERROR_H

#include <exception>

namespace gpupp {

/// A failure at run time. The message names the loop's file and line, the device and the cause.
/// It is no std::runtime_error because <stdexcept> would put the C library into the user's global scope.
class error : public std::exception {
 public:
  explicit error(const char* message);
  error(const error& other) noexcept;
  error& operator=(const error& other) noexcept;
  ~error() override;
  [[nodiscard]] const char* what() const noexcept override;

 private:
  struct Text;
  Text* text_;  // Shared between copies, so that copying cannot throw.
};

}  // namespace gpupp

#endif
