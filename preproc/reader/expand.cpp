#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/IntegerDivision.h>
#include <llvm/Transforms/Utils/Local.h>

#include "markers.h"
#include "phases.h"

namespace gpupp::reader {
namespace {

using namespace llvm;

bool is_wide(const Value* value) {
  return value->getType()->isIntegerTy() && value->getType()->getIntegerBitWidth() > 64;
}

Value* pair(IRBuilder<>& b, Type* type, Value* first, Value* second) {
  return b.CreateInsertValue(b.CreateInsertValue(PoisonValue::get(type), first, 0), second, 1);
}

Value* checked_arithmetic(IRBuilder<>& b, BinaryOpIntrinsic& call) {
  Value *left = call.getLHS(), *right = call.getRHS();
  const unsigned width = left->getType()->getScalarSizeInBits();
  const bool is_sum = call.getBinaryOp() == Instruction::Add;
  Value* result = b.CreateBinOp(call.getBinaryOp(), left, right);
  Value* overflows = nullptr;
  if (call.getBinaryOp() == Instruction::Mul) {
    const auto doubled = [&](Value* value) {
      return b.CreateIntCast(value, b.getIntNTy(2 * width), call.isSigned());
    };
    overflows = b.CreateICmpNE(b.CreateMul(doubled(left), doubled(right)), doubled(result));
  } else if (call.isSigned()) {
    overflows =
        b.CreateIsNeg(b.CreateAnd(b.CreateXor(left, result), b.CreateXor(right, is_sum ? result : left)));
  } else {
    overflows = is_sum ? b.CreateICmpULT(result, left) : b.CreateICmpULT(left, right);
  }
  if (isa<WithOverflowInst>(call)) return pair(b, call.getType(), result, overflows);
  const auto constant = [&](const APInt& number) { return ConstantInt::get(left->getType(), number); };
  Value* limit = !call.isSigned()
                     ? constant(is_sum ? APInt::getMaxValue(width) : APInt::getZero(width))
                     : b.CreateSelect(b.CreateIsNeg(left), constant(APInt::getSignedMinValue(width)),
                                      constant(APInt::getSignedMaxValue(width)));
  return b.CreateSelect(overflows, limit, result);
}

Value* class_test(IRBuilder<>& b, Value* real, FPClassTest classes) {
  Type* type = real->getType();
  if (classes == fcNan) return b.CreateFCmpUNO(real, real);
  if (classes == fcInf || classes == fcFinite)
    return b.CreateFCmp(classes == fcInf ? CmpInst::FCMP_OEQ : CmpInst::FCMP_OLT,
                        b.CreateUnaryIntrinsic(Intrinsic::fabs, real), ConstantFP::getInfinity(type));
  // Each class is a range of bit patterns.
  const fltSemantics& format = type->getScalarType()->getFltSemantics();
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt(),
              sign = APInt::getSignMask(infinity.getBitWidth());
  const APInt bounds[] = {sign & 0, (sign & 0) + 1, APFloat::getSmallestNormalized(format).bitcastToAPInt(),
                          infinity, infinity + 1,   APFloat::getQNaN(format).bitcastToAPInt(),
                          sign};
  const FPClassTest positive[] = {fcPosZero, fcPosSubnormal, fcPosNormal, fcPosInf, fcSNan, fcQNan};
  Type* integer = type->getWithNewType(b.getIntNTy(sign.getBitWidth()));
  Value* bits = b.CreateBitCast(real, integer);
  Value* found = ConstantInt::getFalse(integer->getWithNewBitWidth(1));
  for (int each = 0; each < 6; each++)
    for (const bool is_negative : {false, true})
      if ((classes & (is_negative ? fneg(positive[each]) : positive[each])) != 0) {
        Value* distance =
            b.CreateSub(bits, ConstantInt::get(integer, is_negative ? bounds[each] | sign : bounds[each]));
        found = b.CreateOr(
            b.CreateICmpULT(distance, ConstantInt::get(integer, bounds[each + 1] - bounds[each])), found);
      }
  return found;
}

Value* library_frexp(IRBuilder<>& b, IntrinsicInst& call) {
  Value* real = call.getArgOperand(0);
  Value* exponent = IRBuilder<>(&call.getFunction()->getEntryBlock().front()).CreateAlloca(b.getInt32Ty());
  const FunctionCallee frexp = call.getModule()->getOrInsertFunction(
      real->getType()->isFloatTy() ? "frexpf" : "frexp", real->getType(), real->getType(), b.getPtrTy());
  Value* fraction = b.CreateCall(frexp, {real, exponent});
  return pair(b, call.getType(), fraction, b.CreateLoad(b.getInt32Ty(), exponent));
}

/// Rounds once: the bits below the top 64 count as one.
Value* wide_to_real(IRBuilder<>& b, Value* wide, Type* type, bool is_signed) {
  wide = b.CreateIntCast(wide, b.getInt128Ty(), is_signed);
  Value* is_negative = is_signed ? b.CreateIsNeg(wide) : b.getFalse();
  wide = b.CreateSelect(is_negative, b.CreateNeg(wide), wide);
  Value* high = b.CreateTrunc(b.CreateLShr(wide, 64), b.getInt64Ty());
  Value* excess = b.CreateSub(b.getInt64(64), b.CreateBinaryIntrinsic(Intrinsic::ctlz, high, b.getFalse()));
  Value* shift = b.CreateZExt(excess, wide->getType());
  Value* top = b.CreateLShr(wide, shift);
  Value* sticky = b.CreateZExt(b.CreateICmpNE(b.CreateShl(top, shift), wide), b.getInt64Ty());
  Value* real = b.CreateUIToFP(b.CreateOr(b.CreateTrunc(top, b.getInt64Ty()), sticky), type);
  Value* half = b.CreateLShr(excess, 1);
  for (Value* power : {half, b.CreateSub(excess, half)})
    real = b.CreateFMul(real, b.CreateUIToFP(b.CreateShl(b.getInt64(1), power), type));
  return b.CreateSelect(is_negative, b.CreateFNeg(real), real);
}

Value* real_to_wide(IRBuilder<>& b, Value* real, Type* type) {
  Value* size = b.CreateUnaryIntrinsic(Intrinsic::fabs, real);
  Value* word = ConstantFP::get(real->getType(), 0x1p64);
  Value* high = b.CreateFPToUI(b.CreateFDiv(size, word), b.getInt64Ty());
  Value* low = b.CreateFPToUI(b.CreateFSub(size, b.CreateFMul(b.CreateUIToFP(high, real->getType()), word)),
                              b.getInt64Ty());
  Value* wide = b.CreateOr(b.CreateShl(b.CreateZExt(high, type), 64), b.CreateZExt(low, type));
  return b.CreateSelect(b.CreateFCmpOLT(real, ConstantFP::getZero(real->getType())), b.CreateNeg(wide), wide);
}

Value* wide_leading_zeros(IRBuilder<>& b, Value* wide) {
  const auto count = [&](Value* word) {
    return b.CreateBinaryIntrinsic(Intrinsic::ctlz, b.CreateTrunc(word, b.getInt64Ty()), b.getFalse());
  };
  Value* high = count(b.CreateLShr(wide, 64));
  Value* all = b.CreateSelect(b.CreateICmpEQ(high, b.getInt64(64)), b.CreateAdd(high, count(wide)), high);
  return b.CreateZExt(b.CreateSub(all, b.getInt64(128 - wide->getType()->getIntegerBitWidth())),
                      wide->getType());
}

/// What takes the place of the call, or null if it stays.
Value* expanded_intrinsic(IRBuilder<>& b, IntrinsicInst& call) {
  Value* nothing = PoisonValue::get(call.getType());
  if (auto* arithmetic = dyn_cast<BinaryOpIntrinsic>(&call)) return checked_arithmetic(b, *arithmetic);
  switch (call.getIntrinsicID()) {
    case Intrinsic::is_fpclass:
      return class_test(b, call.getArgOperand(0),
                        FPClassTest(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue()));
    case Intrinsic::ctlz:
      return is_wide(&call) ? wide_leading_zeros(b, call.getArgOperand(0)) : nullptr;
    case Intrinsic::vastart:
    case Intrinsic::vacopy:
      return mark_unsupported(b, "variable arguments", b.getVoidTy());
    case Intrinsic::launder_invariant_group:
    case Intrinsic::strip_invariant_group:
    case Intrinsic::ptr_annotation:
      return call.getArgOperand(0);
    case Intrinsic::vaend:
    case Intrinsic::prefetch:
      return nothing;
    default:
      return call.isAssumeLikeIntrinsic() ? nothing : nullptr;
  }
}

Value* expanded(Instruction& instruction) {
  IRBuilder<> b(&instruction);
  if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return expanded_intrinsic(b, *call);
  if (instruction.getNumOperands() == 0) return nullptr;
  Value* first = instruction.getOperand(0);
  Type* type = instruction.getType();

  if (isa<FreezeInst>(instruction)) return isa<UndefValue>(first) ? Constant::getNullValue(type) : first;
  if (isa<SIToFPInst, UIToFPInst>(instruction) && is_wide(first))
    return wide_to_real(b, first, type, isa<SIToFPInst>(instruction));
  if (isa<FPToSIInst, FPToUIInst>(instruction) && is_wide(&instruction)) return real_to_wide(b, first, type);
  if (isa<GetElementPtrInst>(instruction))
    for (Use& index : drop_begin(instruction.operands()))
      if (!isa<ConstantInt>(index) && index->getType()->isIntegerTy())
        index = b.CreateSExtOrTrunc(index, b.getInt64Ty());
  if (auto* choice = dyn_cast<SwitchInst>(&instruction); choice != nullptr && is_wide(first)) {
    Value* number = b.getInt32(-1);
    for (const auto& each : choice->cases()) {
      number =
          b.CreateSelect(b.CreateICmpEQ(first, each.getCaseValue()), b.getInt32(each.getCaseIndex()), number);
      each.setValue(b.getInt32(each.getCaseIndex()));
    }
    choice->setCondition(number);
  }
  return nullptr;
}

std::vector<Instruction*> all_of_function(Function& function) {
  const auto pointers = make_pointer_range(instructions(function));
  return {pointers.begin(), pointers.end()};
}

void expand(Function& function) {
  if (function.isDeclaration()) return;
  for (Instruction* instruction : all_of_function(function)) {
    if (isa<IndirectBrInst, CallBrInst>(instruction)) {
      IRBuilder<> b(instruction);
      mark_unsupported(b, isa<CallBrInst>(instruction) ? "inline assembly" : "a computed goto",
                       b.getVoidTy());
      changeToUnreachable(instruction);
    } else if (instruction->isIntDivRem() && is_wide(instruction)) {
      const bool is_quotient =
          instruction->getOpcode() == Instruction::SDiv || instruction->getOpcode() == Instruction::UDiv;
      (is_quotient ? expandDivision : expandRemainder)(cast<BinaryOperator>(instruction));
    }
  }
  for (Instruction* instruction : all_of_function(function))
    if (Value* plain = expanded(*instruction)) {
      if (!instruction->use_empty()) instruction->replaceAllUsesWith(plain);
      instruction->eraseFromParent();
    }
}

}  // namespace

void call_library_frexp(Module& module) {
  for (Function& function : module) {
    if (function.getIntrinsicID() != Intrinsic::frexp) continue;
    for (User* user : make_early_inc_range(function.users())) {
      auto& call = *cast<IntrinsicInst>(user);
      if (!call.getArgOperand(0)->getType()->isFloatTy() && !call.getArgOperand(0)->getType()->isDoubleTy())
        continue;
      IRBuilder<> b(&call);
      call.replaceAllUsesWith(library_frexp(b, call));
      call.eraseFromParent();
    }
  }
}

void call_library_conversions(Module& module) {
  // By the mangled types that __stoa converts from and to.
  for (const auto& [types, name] : {std::pair{"li", "gpupp_stoi"},
                                    {"ll", "gpupp_stol"},
                                    {"xx", "gpupp_stol"},
                                    {"mm", "gpupp_stoul"},
                                    {"yy", "gpupp_stoul"}}) {
    const std::string start = std::string("_ZN9__gnu_cxx6__stoaI") + types + "cJiEE";
    const auto own = find_if(module, [&](const Function& each) { return each.getName().starts_with(start); });
    if (own == module.end()) continue;
    own->replaceAllUsesWith(module.getOrInsertFunction(name, own->getFunctionType()).getCallee());
    own->eraseFromParent();
  }
}

void expand(Module& module) {
  for (GlobalVariable& global : module.globals())
    if (global.hasAttribute(is_reference))
      for (User* user : to_vector(global.users()))
        if (auto* load = dyn_cast<LoadInst>(user)) {
          load->replaceAllUsesWith(&global);
          load->eraseFromParent();
        }
  for (Function& function : module) expand(function);
}

}  // namespace gpupp::reader
