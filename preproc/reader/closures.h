// Closures as g++ lays them out. A closure that the host made is read by code that Clang made.
//
// g++ captures a variable where a lambda first names it, and afterwards drops the constants that were only
// read. Clang captures at the first use that needs the variable, which may come later or never.
#pragma once

namespace clang {
class ASTContext;
class CXXRecordDecl;
}  // namespace clang

namespace gpupp::reader {

/// Call before parsing.
void lay_out_closures_as_gcc(clang::ASTContext& ast);

bool has_uncertain_layout(const clang::CXXRecordDecl& closure);

}  // namespace gpupp::reader
