// The control flow of a function: its order of blocks, dominators and loops.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "terms.h"

namespace gpupp::reader {

struct Flow {
  /// Gives each loop a preheader, one latch and exits of its own.
  explicit Flow(llvm::Function& function);

  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  std::vector<llvm::BasicBlock*> order;  ///< reverse post-order
  /// Among the blocks that can reach the return.
  llvm::DenseMap<const llvm::BasicBlock*, llvm::BasicBlock*> post_dominators;
  llvm::DenseMap<const llvm::Loop*, unsigned> most_trips;  ///< 0 if unknown
};

/// none, full or a count.
Term unrolling(const llvm::Loop& loop);

}  // namespace gpupp::reader
