// Each source has declarations of its own. This finds those that mean the same.
#pragma once

#include <string>

namespace clang {
class ASTContext;
class Decl;
class RecordDecl;
class TagDecl;
}  // namespace clang

namespace gpupp::reader {

/// Of a function, or of a variable with static storage.
std::string symbol_of(const clang::Decl& declaration);

/// The name that all of a program's sources have for a class or an enum. Empty in C, and if it is one file's
/// own.
const std::string& shared_name(const clang::TagDecl& type);

/// The definition of the same class in another source, if that has one.
const clang::RecordDecl* definition_in(clang::ASTContext& other, const clang::RecordDecl& record);

}  // namespace gpupp::reader
