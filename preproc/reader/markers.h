// What the reader's phases leave in LLVM code for the later ones.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace gpupp::reader {

/// An attribute of undefined functions and of variables: the name in the source.
constexpr const char* source_name = "gpupp-name";

/// An attribute of a variable. In the facts its symbol stands for what it refers to, as its name does.
constexpr const char* is_reference = "gpupp-reference";

/// An attribute of a function whose calls stand for unsupported(Text): that text.
constexpr const char* unsupported_text = "gpupp-unsupported";

/// An attribute of the vtable of a class whose objects may come from outside: its number in class/3.
constexpr const char* class_number = "gpupp-class";

/// Attributes of a function whose address may come from outside, and of such a one in a system header.
constexpr const char* is_addressed = "gpupp-addressed";
constexpr const char* is_library = "gpupp-library";

/// The symbol of `gpupp.node` where it casts to a class with virtual functions.
constexpr const char* class_cast = "gpupp.cast";

/// A local has its source name as metadata of that kind, since names of values slow the inliner down.
inline llvm::StringRef local_name(const llvm::AllocaInst& local) {
  const llvm::MDNode* name = local.getMetadata(source_name);
  return name != nullptr ? llvm::cast<llvm::MDString>(name->getOperand(0))->getString() : "";
}

inline llvm::CallInst* mark_unsupported(llvm::IRBuilderBase& builder, llvm::StringRef text,
                                        llvm::Type* type) {
  llvm::FunctionCallee marker =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(("gpupp." + text).str(), type);
  auto* function = llvm::cast<llvm::Function>(marker.getCallee());
  function->addFnAttr(unsupported_text, text);
  function->setDoesNotThrow();
  function->setWillReturn();
  return builder.CreateCall(marker);
}

}  // namespace gpupp::reader
