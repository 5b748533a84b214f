// Indirect calls as choices among direct ones. docs/reader.md has the calls that this leaves in the facts.
#pragma once

#include <llvm/ADT/SetVector.h>

#include <vector>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace gpupp::reader {

/// Moves what Clang says of each virtual call onto the call, where it hinders no other pass.
void tag_virtual_calls(llvm::Module& module);

/// Lets a call through a pointer to a member fail as unseen if the function is virtual or lies in another
/// base. The rest is then a plain indirect call. It goes by Clang's names of values.
void assume_plain_member_pointers(llvm::Module& module);

/// The functions that indirect calls in `caller` may lead to, given a pointer or an object from outside.
std::vector<llvm::Function*> outside_targets(llvm::Function& caller);

/// As functions_from(), and through those.
llvm::SetVector<llvm::Function*> functions_and_targets(const std::vector<llvm::Function*>& entries);

/// Replaces each indirect call in `functions` that has a known target. True if there was one.
bool expand_indirect_calls(const llvm::SetVector<llvm::Function*>& functions);

/// A virtual call without a target stays. It no longer reads the vtable, as only `typeid` and its like then
/// do.
void skip_vtables(llvm::Function& function);

/// Takes out the counting of std::shared_ptr, unless the entries may make an object that it has to free.
void drop_shared_counts(llvm::Module& module, const std::vector<llvm::Function*>& entries);

}  // namespace gpupp::reader
