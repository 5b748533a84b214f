// A source file as Clang has read it. Units are never freed: the process ends soon.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringSet.h>

#include <set>

#include "compiler.h"
#include "terms.h"

namespace clang {
class ASTContext;
class CodeGenOptions;
class DiagnosticConsumer;
class Preprocessor;
class Token;
}  // namespace clang

namespace gpupp::reader {

struct Located {
  clang::SourceLocation place;
  std::string text;
};

struct Error : Located {
  bool is_fatal = false;
  std::vector<Located> notes;
};

/// One of OpenMP's, with its object-like macros expanded.
struct Pragma : Located {
  clang::SourceLocation next_for = {};
};

/// A gpupp_probe call among the preprocessor's tokens.
struct Probe {
  std::string name;
  clang::SourceRange range;
};

/// From #if to #endif.
struct Conditional {
  clang::SourceRange range;
  std::vector<clang::SourceLocation> tests;  ///< of its #if and each #elif
};

struct Unit {
  Compiler compiler;
  OpenMP openmp = OpenMP::on;
  clang::ASTContext* ast = nullptr;
  clang::SourceManager* sources = nullptr;
  clang::Preprocessor* preprocessor = nullptr;
  const clang::CodeGenOptions* code_options = nullptr;

  std::vector<Error> errors;
  std::vector<Probe> probes;
  std::vector<Pragma> pragmas;
  std::vector<Conditional> conditionals;
  std::vector<clang::SourceRange> skipped;
  std::vector<Located> pasted_macros;               ///< expansions of names that ## made
  std::map<std::string, std::string> given_macros;  ///< by -D: each name and its replacement
  std::set<std::string> user_files;
  llvm::StringSet<> system_files;  ///< by their presumed names

  /// at(File, Line, Column) or nowhere.
  Term place(clang::SourceLocation location) const;
  bool is_before(clang::SourceLocation first, clang::SourceLocation second) const;
  bool holds(clang::SourceRange range, clang::SourceLocation location) const;
  /// Visits the tokens of a range as they are written, each with its name if it is an identifier or a
  /// keyword.
  void lex(clang::SourceRange range,
           llvm::function_ref<void(const clang::Token&, llvm::StringRef)> visit) const;
};

/// `c_as_cpp` is a C source of a program whose C++ compiler takes all its files.
enum class Role { main, other, c_as_cpp, library };

bool is_c_source(const std::string& file, Role role);

/// Throws std::runtime_error if Clang cannot start. Mistakes in the source go to Unit::errors.
Unit& parse(const std::string& file, Role role, const Options& options, const Compiler& compiler);

/// A consumer that appends to `errors`.
clang::DiagnosticConsumer* error_collector(std::vector<Error>& errors);

}  // namespace gpupp::reader
