// What the user's compiler says of itself.
#pragma once

#include <array>
#include <map>
#include <string>
#include <vector>

namespace gpupp::reader {

/// What -fopenmp defines.
inline constexpr std::array openmp_macros = {"_OPENMP", "_REENTRANT"};

/// Whether a source is compiled with -fopenmp.
enum class OpenMP { on, off, unknown };

struct Options {
  OpenMP openmp = OpenMP::on;
  std::string compiler = "g++";
  std::string standard;            ///< the whole -std= flag, or empty
  std::vector<std::string> flags;  ///< -I, -iquote, -isystem, -D and -U, each joined with its value
  std::vector<std::string> with, libraries;
  std::map<std::string, std::string> with_flags;  ///< for those of `with` that have flags of their own
  std::string file;
};

struct Compiler {
  std::string standard;                       ///< the -std= flag in effect
  std::vector<std::string> flags;             ///< make Clang find the same headers and lay out the same types
  std::map<std::string, std::string> macros;  ///< each predefined name, and what follows it in its #define

  bool is_gcc() const { return macros.contains("__GNUC__") && !macros.contains("__clang__"); }
  bool reads_arguments_backwards() const { return is_gcc() && macros.contains("__x86_64__"); }
};

/// Runs the compiler once. `language` is c or c++. Throws std::runtime_error if it does not answer.
Compiler ask_compiler(const std::string& command, const std::string& language, const std::string& standard);

}  // namespace gpupp::reader
