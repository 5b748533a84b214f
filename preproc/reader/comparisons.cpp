#include "comparisons.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

namespace gpupp::reader {
namespace {

using namespace llvm;

/// What `a < b` is for the type with this letter in a mangled name. Plain char's sign depends on the target.
std::optional<CmpInst::Predicate> less_than(char type) {
  if (StringRef("fd").contains(type)) return CmpInst::FCMP_OLT;
  if (StringRef("asilx").contains(type)) return CmpInst::ICMP_SLT;
  if (StringRef("htjmy").contains(type)) return CmpInst::ICMP_ULT;
  return std::nullopt;
}

bool expand_list_extreme(CallInst& call) {
  const Function* callee = call.getCalledFunction();
  StringRef name = callee != nullptr ? callee->getName() : "";
  const bool is_minimum = name.consume_front("_ZSt3minI");
  if (!(is_minimum || name.consume_front("_ZSt3maxI")) || name.substr(1) != "ET_St16initializer_listIS0_E")
    return false;
  const auto less = less_than(name.front());
  const auto* count = call.arg_size() == 2 ? dyn_cast<ConstantInt>(call.getArgOperand(1)) : nullptr;
  if (!less || count == nullptr || count->isZero()) return false;

  IRBuilder<> builder(&call);
  Value* best = nullptr;
  for (std::uint64_t place = 0; place < count->getZExtValue(); place++) {
    Value* next = builder.CreateLoad(
        call.getType(), builder.CreateConstInBoundsGEP1_64(call.getType(), call.getArgOperand(0), place));
    if (best != nullptr) {
      Value* wins = is_minimum ? builder.CreateCmp(*less, next, best) : builder.CreateCmp(*less, best, next);
      next = builder.CreateSelect(wins, next, best);
    }
    best = next;
  }
  call.replaceAllUsesWith(best);
  call.eraseFromParent();
  return true;
}

}  // namespace

bool expand_list_extremes(Function& function) {
  bool has_changed = false;
  for (Instruction& instruction : make_early_inc_range(instructions(function)))
    if (auto* call = dyn_cast<CallInst>(&instruction)) has_changed |= expand_list_extreme(*call);
  return has_changed;
}

void match_extensions(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!isa<ICmpInst>(instruction)) continue;
    for (const unsigned side : {0U, 1U}) {
      auto* own = dyn_cast<ZExtInst>(instruction.getOperand(side));
      if (own == nullptr || !own->hasNonNeg() || !isa<SExtInst>(instruction.getOperand(1 - side))) continue;
      IRBuilder<> builder(own);
      own->replaceAllUsesWith(builder.CreateSExt(own->getOperand(0), own->getType()));
      own->eraseFromParent();
    }
  }
}

}  // namespace gpupp::reader
