// Turns `reenterable` procedures and `#pragma plan` blocks into C++, with their OpenCL C as string literals.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "preproc/engine/meta_result.h"
#include "preproc/engine/source/diagnostics.h"
#include "preproc/engine/source/source_manager.h"
#include "preproc/lowering/kernel.h"

namespace gpupp::lowering {

struct Options {
  bool source_lines = true;  ///< Whether device text gets `#line` directives.
  bool for_reader = false;   ///< For lower_for_reader().
};

struct Lowered {
  MappedText text;
  std::vector<Kernel> kernels;  ///< In source order.
};

/// The offsets, in order, of the procedures in `text` and of those uses of them that are not C++.
std::vector<std::size_t> find_plan_syntax(std::string_view text);

/// Text without plan syntax comes back as it is. Throws Error.
Lowered lower(const MetaResult& input, const SourceManager& sources, const Options& options = {});

/// The same C++, but with the blocks as the device sees them: gpu blocks stay, `__GPU__` is defined in all
/// blocks, and the address spaces are empty macros. Throws Error.
MappedText lower_for_reader(const MetaResult& input, const SourceManager& sources);

/// The OpenCL C of each kernel under a comment that names it, for `--print-kernels`.
std::string format_kernels(const std::vector<Kernel>& kernels, const SourceManager& sources);

/// Builds each kernel on the default OpenCL device, for `-check`. Reports the compiler's errors, and warns of
/// kernels that only the C++ compiler can complete. Returns false after an error.
bool check_kernels(const std::vector<Kernel>& kernels, SourceManager& sources, Diagnostics& diagnostics);

}  // namespace gpupp::lowering
