// A procedure's kernel, described twice: as C++ for the runtime, and as a Kernel for `-check`.
#pragma once

#include <string>
#include <vector>

#include "preproc/lowering/device_text.h"

namespace gpupp::lowering {

/// `Cell`, of `struct Cell` or `grid::Cell`.
std::string last_word(const std::string& type);

/// The device's name for one of C's arithmetic types or a standard name for one; empty for any other type.
std::string device_scalar(const std::string& type);

/// N of `gpupp::detail::Blob<N>` with a plain number; 0 for any other type.
std::size_t blob_bytes(const std::string& type);

class Description {
 public:
  Description(Unit& unit, const Declaration& declaration, DeviceText& device);

  /// `type` and `rest` are C++: the detail::Type, and the fields that follow it. `element` is the type as the
  /// user wrote it. Gives the parameter's number.
  int add_parameter(KernelParameter parameter, const std::string& element, const std::string& type,
                    const std::string& rest = "");
  void add_type(const std::string& name, const std::string& written, const std::string& type);
  /// `written` is the same expression as tokens of the input, if it is there.
  void add_constant(const std::string& name, const std::string& expression, const Indexes& written = {});
  /// The device's declarator of `name` as a pointer into parameter `number`, whose C++ type is `pointer`.
  std::string array_declarator(int number, const std::string& name, const std::string& pointer, int rank);
  /// The device's type for a private copy of parameter `number`.
  static std::string value_type(int number, const Parameter& parameter);

  /// Writes the static `gpupp_procedure`, and adds the kernel to the unit.
  void finish(const MappedText& source, Code& code);

 private:
  /// Sets the scalar or the device's name, if the text tells.
  bool resolve(const std::string& type, KernelParameter& resolved);

  Unit& unit_;
  const Declaration& declaration_;
  DeviceText& device_;
  Kernel kernel_;
  std::vector<std::string> parameters_;
  std::vector<std::string> bindings_;
};

}  // namespace gpupp::lowering
