#include "effects.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Path.h>

#include "types.h"

namespace gpupp::reader {
namespace {

using namespace clang;

constexpr const char* effects_fact = "gpupp-effects";

/// Other system headers may be any library's, which can keep a pointer from an earlier call, or print.
constexpr const char* c_headers =
    "assert cmathcalls ctype errno fenv inttypes locale math mathcalls omp stdio stdio2 stdlib string "
    "strings "
    "time uchar wchar wctype";

bool is_standard(const FunctionDecl& function) {
  const FunctionDecl& first = *function.getCanonicalDecl();
  if (first.isImplicit()) return true;
  const SourceManager& sources = function.getASTContext().getSourceManager();
  const SourceLocation place = sources.getExpansionLoc(first.getLocation());
  if (!sources.isInSystemHeader(place)) return false;
  const std::string name = plain_name(function);
  if (name.starts_with("std::") || name.starts_with("__gnu_cxx::") || name.starts_with("operator "))
    return true;
  return function.isExternC() &&
         llvm::is_contained(llvm::split(c_headers, ' '), llvm::sys::path::stem(sources.getFilename(place)));
}

/// It runs the caller's code, or waits for a thread that does.
bool lets_others_run(const FunctionDecl& function) {
  const std::string name = plain_name(function);
  if (name == "std::thread::hardware_concurrency") return false;
  for (const char* start : {"std::thread::", "std::condition_variable::", "std::__atomic_futex"})
    if (name.starts_with(start)) return true;
  return llvm::any_of(function.parameters(),
                      [](const ParmVarDecl* each) { return each->getType()->isFunctionPointerType(); });
}

const char* reach_of(const FunctionDecl& function) {
  if (function.hasAttr<ConstAttr>() || (is_standard(function) && !lets_others_run(function))) return "given";
  return function.hasAttr<PureAttr>() ? "reads_all" : "all";
}

/// By their numbers in the call, from 1.
Terms unwritten_arguments(const FunctionDecl& declaration, const llvm::Function& function) {
  std::vector<QualType> types;
  if (function.hasStructRetAttr()) types.push_back(declaration.getASTContext().VoidPtrTy);
  if (const auto* method = dyn_cast<CXXMethodDecl>(&declaration); method && method->isInstance())
    types.push_back(method->getThisType());
  for (const ParmVarDecl* parameter : declaration.parameters()) types.push_back(parameter->getType());
  // An object that is passed by value may take any number of arguments.
  const bool is_in_step = types.size() == function.arg_size() &&
                          llvm::count_if(types, [](QualType type) { return type->isRecordType(); }) <= 1;
  const bool is_pure = declaration.hasAttr<PureAttr>() || declaration.hasAttr<ConstAttr>();
  Terms numbers;
  for (unsigned at = 0; at < function.arg_size(); at++) {
    const QualType object = is_in_step ? types[at]->getPointeeType() : QualType();
    if (is_pure ? !function.hasParamAttribute(at, llvm::Attribute::StructRet)
                : !object.isNull() && object.isConstQualified() && is_standard(declaration))
      numbers.push_back(std::to_string(at + 1));
  }
  return numbers;
}

}  // namespace

void note_effects(const FunctionDecl& declaration, llvm::Function& function) {
  function.addFnAttr(effects_fact, term("effects", atom(plain_name(declaration)), reach_of(declaration),
                                        list(unwritten_arguments(declaration, function))));
}

Terms effect_facts(const llvm::Module& module) {
  Terms facts;
  for (const llvm::Function& function : module)
    if (function.isDeclaration() && function.hasFnAttribute(effects_fact))
      facts.push_back(function.getFnAttribute(effects_fact).getValueAsString().str());
  return facts;
}

}  // namespace gpupp::reader
