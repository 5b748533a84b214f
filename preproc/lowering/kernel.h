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
  std::string type_name = {};  ///< The device's name for a type that is no scalar.
  detail::Fold fold = detail::Fold::none;
  int partner = -1;
  std::size_t blob_bytes = 0;  ///< Of a detail::Blob.
  std::string label = {};      ///< A string literal that stands for the name, if there is one.
};

/// A type or constant that only the C++ compiler knows.
struct Unknown {
  std::string macro;    ///< Empty for the type of a parameter.
  std::string written;  ///< Empty if its value cannot decide whether the kernel builds.
  bool is_constant = false;
};

struct Kernel {
  std::string name;
  Location location = no_location;
  std::string source;  ///< In the frame that gpupp/launch.h describes.
  bool is_exact = false;
  int marks = 0;
  unsigned needs = 0;  ///< detail::Needs bits.
  std::vector<KernelParameter> parameters;
  std::vector<KernelParameter> blob_types;  ///< The bindings that name a detail::Blob.
  /// `#define` lines for the bindings whose meaning is plain from the text.
  std::string definitions;
  std::vector<Unknown> unknowns;
};

}  // namespace gpupp::lowering
