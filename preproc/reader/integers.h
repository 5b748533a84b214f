// Arithmetic on integers of any width up to 128 bits, in words of 8, 16, 32 or 64 bits.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace gpupp::reader {

/// The scalars that stand for a value. For an integer: its words from the lowest, with zeros above its width.
using Parts = llvm::SmallVector<llvm::Value*, 2>;

/// Clears the bits of a word above the lowest `bits`.
llvm::Value* masked(llvm::IRBuilder<>& builder, llvm::Value* word, unsigned bits);

/// The parts of a binary operation, comparison or conversion of integers, given those of its operands.
/// `word` is the type of the result's parts. Empty for any other instruction, and for a division of two
/// words.
Parts integer_operation(llvm::IRBuilder<>& builder, const llvm::Instruction& instruction, Parts left,
                        Parts right, llvm::Type* word);

}  // namespace gpupp::reader
