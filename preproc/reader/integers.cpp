#include "integers.h"

namespace gpupp::reader {
namespace {

using namespace llvm;

unsigned top_bits(unsigned width) { return (width - 1) % 64 + 1; }

void extend_sign(IRBuilder<>& b, Parts& words, unsigned width) {
  const unsigned spare = words.back()->getType()->getIntegerBitWidth() - top_bits(width);
  if (spare != 0) words.back() = b.CreateAShr(b.CreateShl(words.back(), spare), spare);
}

Value* high_product(IRBuilder<>& b, Value* x, Value* y) {
  const auto low = [&](Value* word) { return masked(b, word, 32); };
  const auto high = [&](Value* word) { return b.CreateLShr(word, 32); };
  const std::array halves = {low(x), high(x), low(y), high(y)};
  Value* carry = high(b.CreateMul(halves[0], halves[2]));
  Value* first = b.CreateAdd(b.CreateMul(halves[1], halves[2]), carry);
  Value* cross = b.CreateMul(halves[0], halves[3]);
  Value* second = high(b.CreateAdd(cross, low(first)));
  Value* top = b.CreateMul(halves[1], halves[3]);
  return b.CreateAdd(b.CreateAdd(top, high(first)), second);
}

Parts shifted(IRBuilder<>& b, Instruction::BinaryOps operation, const Parts& x, Value* count) {
  const bool is_left = operation == Instruction::Shl;
  // Bits move from the word `from` into the word `into`.
  Value *from = x[is_left ? 0 : 1], *into = x[is_left ? 1 : 0];
  Value* within = b.CreateAnd(count, 63);
  Value* moved = b.CreateBinOp(operation, from, within);
  const auto backwards = is_left ? Instruction::LShr : Instruction::Shl;
  Value* once = b.CreateBinOp(backwards, from, b.getInt64(1));
  Value* crossing = b.CreateBinOp(backwards, once, b.CreateXor(within, 63));
  Value* mixed = b.CreateOr(is_left ? b.CreateShl(into, within) : b.CreateLShr(into, within), crossing);
  Value* fill = operation == Instruction::AShr ? b.CreateAShr(from, 63) : b.getInt64(0);
  Value* is_far = b.CreateICmpUGT(count, b.getInt64(63));
  Parts result = {b.CreateSelect(is_far, fill, moved), b.CreateSelect(is_far, moved, mixed)};
  if (!is_left) std::swap(result[0], result[1]);
  return result;
}

Parts double_word(IRBuilder<>& b, Instruction::BinaryOps operation, const Parts& x, const Parts& y) {
  if (Instruction::isShift(operation)) return shifted(b, operation, x, y[0]);
  if (Instruction::isIntDivRem(operation)) return {};
  Value* low = b.CreateBinOp(operation, x[0], y[0]);
  if (operation == Instruction::Mul) {
    const std::array terms = {high_product(b, x[0], y[0]), b.CreateMul(x[0], y[1]), b.CreateMul(x[1], y[0])};
    return {low, b.CreateAdd(b.CreateAdd(terms[0], terms[1]), terms[2])};
  }
  Value* high = b.CreateBinOp(operation, x[1], y[1]);
  if (Instruction::isBitwiseLogicOp(operation)) return {low, high};
  Value* carry = operation == Instruction::Add ? b.CreateICmpULT(low, x[0]) : b.CreateICmpULT(x[0], y[0]);
  return {low, b.CreateBinOp(operation, high, b.CreateZExt(carry, b.getInt64Ty()))};
}

Value* compared(IRBuilder<>& b, const ICmpInst& test, const Parts& x, const Parts& y) {
  Value* top = b.CreateICmp(test.getPredicate(), x.back(), y.back());
  if (x.size() == 1) return top;
  Value* low = b.CreateICmp(test.getUnsignedPredicate(), x[0], y[0]);
  return b.CreateSelect(b.CreateICmpEQ(x[1], y[1]), low, top);
}

}  // namespace

Value* masked(IRBuilder<>& builder, Value* word, unsigned bits) {
  const unsigned size = word->getType()->getScalarSizeInBits();
  return bits >= size ? word : builder.CreateAnd(word, APInt::getLowBitsSet(size, bits));
}

Parts integer_operation(IRBuilder<>& b, const Instruction& instruction, Parts left, Parts right, Type* word) {
  const Type* from = instruction.getOperand(0)->getType();
  const unsigned width = from->getScalarSizeInBits(),
                 result_width = instruction.getType()->getScalarSizeInBits();
  if (width > 128 || result_width > 128) return {};
  const unsigned operation = instruction.getOpcode();
  const auto* test = dyn_cast<ICmpInst>(&instruction);
  if (operation == Instruction::SDiv || operation == Instruction::SRem ||
      (test != nullptr && test->isSigned())) {
    extend_sign(b, left, width);
    extend_sign(b, right, width);
  } else if (operation == Instruction::AShr || isa<SExtInst, SIToFPInst>(instruction)) {
    extend_sign(b, left, width);
  }

  Parts result;
  if (test != nullptr) return {compared(b, *test, left, right)};
  if (const auto* binary = dyn_cast<BinaryOperator>(&instruction)) {
    result = left.size() == 1 ? Parts{b.CreateBinOp(binary->getOpcode(), left[0], right[0])}
                              : double_word(b, binary->getOpcode(), left, right);
  } else if (isa<TruncInst, ZExtInst, SExtInst>(instruction)) {
    result = {b.CreateIntCast(left[0], word, isa<SExtInst>(instruction))};
    if (result_width > 64)
      result.push_back(left.size() > 1              ? left[1]
                       : isa<SExtInst>(instruction) ? b.CreateAShr(result[0], 63)
                                                    : b.getInt64(0));
  } else if (const auto* conversion = dyn_cast<CastInst>(&instruction)) {
    result = {b.CreateCast(conversion->getOpcode(), left[0], word)};
    if (result_width > 64 && word->isIntegerTy()) result.push_back(b.getInt64(0));
  }
  if (!result.empty() && word->isIntegerTy())
    result.back() = masked(b, result.back(), top_bits(result_width));
  return result;
}

}  // namespace gpupp::reader
