// Calls that print, as the markers of docs/reader.md.
#pragma once

namespace llvm {
class Module;
}

namespace gpupp::reader {

/// Before inlining: gives bodies to the functions that write to a std::ostream.
void define_insertions(llvm::Module& module);

/// After inlining: replaces the calls of C's output functions whose results are unused, and spells out texts.
void expand_output(llvm::Module& module);

}  // namespace gpupp::reader
