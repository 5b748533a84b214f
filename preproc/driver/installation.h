#pragma once

#include <string>

namespace gpupp::driver {

/// gpupp's own files, found from the path of the running program, so that the tree can be moved.
class Installation {
 public:
  /// Throws Error if they are not there.
  Installation();

  [[nodiscard]] std::string headers() const { return root_ + "/include/gpupp"; }
  [[nodiscard]] std::string data() const { return root_ + "/share/gpupp"; }
  [[nodiscard]] std::string library() const { return data() + "/library"; }
  [[nodiscard]] std::string reader() const { return root_ + "/libexec/gpupp/gpupp-reader"; }
  [[nodiscard]] std::string compiler_flags() const;
  [[nodiscard]] std::string linker_flags() const;

 private:
  std::string root_;
};

}  // namespace gpupp::driver
