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

/// How the end of the file can spell the class; empty if it cannot.
std::string class_spelling(const clang::CXXRecordDecl& record);

/// Whether the mangled `name` of a class that no other file sees has a number that is up to the compiler:
/// that of a lambda, or of one of a function's classes with the same name.
bool is_numbered_freely(clang::ASTContext& ast, const std::string& name);

}  // namespace gpupp::reader
