// What an indirect call may lead to, among the user's classes and functions.
#pragma once

#include <string>
#include <vector>

namespace clang {
class ASTContext;
class CXXRecordDecl;
class FunctionDecl;
}  // namespace clang

namespace gpupp::reader {

/// The classes with virtual functions that can have objects, and are `base` or derive from it.
std::vector<clang::CXXRecordDecl*> classes_from(const clang::CXXRecordDecl& base);

/// Whether a class of the user's derives from `std::basic_streambuf`, so that a stream may run the user's
/// code.
bool has_stream_buffer(clang::ASTContext& ast);

/// The functions in the class's vtable.
std::vector<clang::FunctionDecl*> final_overriders(const clang::CXXRecordDecl& record);

/// The functions whose address the user's code takes, and that the end of the file can name.
const std::vector<clang::FunctionDecl*>& addressed_functions(clang::ASTContext& ast);

/// Whether each pointer to a member function that the user's code makes is just the address of that function.
bool has_plain_member_pointers(clang::ASTContext& ast);

/// An expression for the address of one of those.
std::string address_spelling(const clang::FunctionDecl& function);

/// How the end of the file can spell the class; empty if it cannot.
std::string class_spelling(const clang::CXXRecordDecl& record);

/// Whether the file has code that makes an object of the class.
bool is_constructed(const clang::CXXRecordDecl& record);

/// Whether the mangled `name` of a class that no other file sees has a number that is up to the compiler:
/// that of a lambda, or of one of a function's classes with the same name.
bool is_numbered_freely(clang::ASTContext& ast, const std::string& name);

}  // namespace gpupp::reader
