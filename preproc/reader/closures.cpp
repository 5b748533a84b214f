#include "closures.h"
#include <clang/AST/DeclCXX.h>
namespace gpupp::reader {
bool has_uncertain_layout(const clang::CXXRecordDecl& closure) { return closure.capture_size() > 1; }
}  // namespace gpupp::reader
