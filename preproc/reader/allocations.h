// Allocations that need no heap.
#pragma once

#include <llvm/ADT/SetVector.h>

namespace llvm {
class Function;
class Value;
}  // namespace llvm

namespace gpupp::reader {

using Addresses = llvm::SetVector<llvm::Value*>;

/// A call of free or of operator delete.
bool is_release(const llvm::Value& value);

/// The values that may point into `object`, or none if one of them goes where it cannot be followed.
Addresses addresses_in(llvm::Value& object);

/// Makes locals of allocations whose size is constant. True if something changed.
bool place_allocations(llvm::Function& function);

}  // namespace gpupp::reader
