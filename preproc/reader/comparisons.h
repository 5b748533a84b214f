// Comparisons in the one shape that shows a minimum or a maximum.
#pragma once

namespace llvm {
class Function;
}  // namespace llvm

namespace gpupp::reader {

/// Turns std::min and std::max of numbers in braces into choices among them. True if there was one.
bool expand_list_extremes(llvm::Function& function);

/// LLVM widens with zeros what it knows not to be negative. This makes both sides of a comparison widen
/// alike.
void match_extensions(llvm::Function& function);

}  // namespace gpupp::reader
