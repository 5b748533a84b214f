// Rewrites that let a local with containers be split.
#pragma once

namespace llvm {
class Function;
}  // namespace llvm

namespace gpupp::reader {

/// Where code chooses between two local containers, it now chooses between their pointers. True if it did.
bool split_chosen_containers(llvm::Function& function);

/// Unrolls the short loops over a local array of containers, so that it can be split. True if there were any.
bool unroll_over_containers(llvm::Function& function);

}  // namespace gpupp::reader
