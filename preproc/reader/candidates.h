// What an indirect call may lead to, among the user's classes and functions.
#pragma once

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CXXMethodDecl;
class CXXRecordDecl;
class FunctionDecl;
}  // namespace clang

namespace gpupp::reader {

/// The classes that can have objects, and are the class of a virtual function or derive from it.
std::vector<clang::CXXRecordDecl*> classes_with(const clang::CXXMethodDecl& method);

/// The functions whose address the user's code takes, and that the end of the file can name.
const std::vector<clang::FunctionDecl*>& addressed_functions(clang::ASTContext& ast);

/// An expression for the address of one of those.
std::string address_spelling(const clang::FunctionDecl& function);

std::string vtable_symbol(const clang::CXXRecordDecl& record);

}  // namespace gpupp::reader
