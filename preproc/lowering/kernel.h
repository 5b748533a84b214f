// What translation knows of a procedure's device side.
#pragma once

#include <string>
#include <vector>

#include "gpupp/launch.h"
#include "preproc/engine/source/location.h"

namespace gpupp::lowering {

struct KernelParameter {
  std::string name;
  detail::Role role = detail::Role::value;
  detail::Scalar scalar = detail::Scalar::none;
  std::string type_name;  ///< The device's name for a type that is no scalar.
  detail::Fold fold = detail::Fold::none;
  int partner = -1;
};

struct Kernel {
  std::string name;
  Location location = no_location;
  std::string source;  ///< In the frame that gpupp/launch.h describes.
  bool is_exact = false;
  int marks = 0;
  std::vector<KernelParameter> parameters;
  /// `#define` lines for the bindings whose meaning is plain from the text.
  std::string definitions;
  /// The types and constants that only the C++ compiler knows. With any, the kernel cannot be built yet.
  std::vector<std::string> unknowns;
};

}  // namespace gpupp::lowering
