// Casts from a base to a derived class, of which LLVM code keeps no trace.
#pragma once

#include "reach.h"
#include "types.h"

namespace clang {
class CXXRecordDecl;
}

namespace gpupp::reader {

/// Tells `types` of each, and passes a pointer that becomes the node of a map, a set or a list, or one of the
/// user's classes with virtual functions, through `gpupp.node`.
void mark_downcasts(const Declarations& reached, Types& types);

/// The classes with virtual functions from which a pointer or a reference is cast down.
llvm::SetVector<const clang::CXXRecordDecl*> downcast_bases(const Declarations& reached);

}  // namespace gpupp::reader
