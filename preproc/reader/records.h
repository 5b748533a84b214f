// A search may keep its best candidate whole, as in `if (x.t < best.t) best = x`.
#pragma once

#include <llvm/IR/Function.h>

namespace gpupp::reader {

/// Where `entry` compares a member of an outside variable and then copies over it, that member gets a load
/// and a store of its own. A copy from a choice between the variable and another, as std::min leaves it, is
/// made only from the other. Gives whether anything changed.
bool separate_compared_members(llvm::Function& entry);

}  // namespace gpupp::reader
