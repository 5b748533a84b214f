// The phases over LLVM code, in the order that they run.
#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SetVector.h>

#include <vector>

namespace llvm {
class BasicBlock;
class Function;
class Module;
}  // namespace llvm

namespace gpupp::reader {

/// Turns the intrinsic into calls of frexp and frexpf, before linking, so that a library can define them.
void call_library_frexp(llvm::Module& module);

/// The same for std::stoi and the other conversions to integers, which would need errno.
void call_library_conversions(llvm::Module& module);

/// Leaves plain calls, without unwinding or arguments in memory, and tags the virtual ones.
void prepare_calls(llvm::Module& module);

/// Inlines and cleans all that the entries call, and keeps the source's loops, loads and stores.
void simplify(llvm::Module& module, const std::vector<llvm::Function*>& entries);

/// Small rewrites that LLVM leaves to passes that would do much more. True if something changed.
bool rewrite_idioms(llvm::Function& function);

/// Such as the padding that is left of a copied struct. True if there was one.
bool drop_unread_locals(llvm::Function& function);

/// Replaces by plain operations the intrinsics, and the arithmetic on i128, that facts do not have.
void expand(llvm::Module& module);

/// Splits vectors, aggregates and i128, and widens odd integers. Functions may be replaced by namesakes.
void legalise(llvm::Module& module);

/// The blocks from which a return can be reached.
llvm::DenseSet<const llvm::BasicBlock*> returning_blocks(const llvm::Function& function);

/// A function, and the defined ones that it names, directly or through others and through tables.
llvm::SetVector<llvm::Function*> functions_from(llvm::Function& entry);

}  // namespace gpupp::reader
