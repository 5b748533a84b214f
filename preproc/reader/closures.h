#pragma once
namespace clang {
class CXXRecordDecl;
}
namespace gpupp::reader {
bool has_uncertain_layout(const clang::CXXRecordDecl& closure);
}
