#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

#include <cmath>
#include <map>

#include "markers.h"
#include "phases.h"

namespace gpupp::reader {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

bool are_apart(const Value* first, const Value* second) {
  first = getUnderlyingObject(first);
  second = getUnderlyingObject(second);
  return first != second && (isa<AllocaInst>(first) || isa<AllocaInst>(second)) &&
         isa<AllocaInst, Argument, GlobalVariable>(first) &&
         isa<AllocaInst, Argument, GlobalVariable>(second);
}

/// What a load or store shortly before `from` has shown to be at `address`, or null.
Value* known_content(Value* address, Type* type, Instruction* from) {
  if (auto* constant = dyn_cast<Constant>(address))
    if (Value* content = ConstantFoldLoadFromConstPtr(constant, type, from->getDataLayout())) return content;
  for (int steps = 0; steps < 64; steps++) {
    BasicBlock* before = from->getParent()->getSinglePredecessor();
    from = from->getPrevNode() != nullptr ? from->getPrevNode()
           : before != nullptr            ? before->getTerminator()
                                          : nullptr;
    if (from == nullptr) break;
    auto* store = dyn_cast<StoreInst>(from);
    if (getLoadStorePointerOperand(from) == address && getLoadStoreType(from) == type)
      return store != nullptr ? store->getValueOperand() : from;
    if (from->mayWriteToMemory() && (store == nullptr || !are_apart(store->getPointerOperand(), address)))
      break;
  }
  return nullptr;
}

/// std::min and its like return a reference to one of two values that they have just read.
Value* chosen_content(Value* address, LoadInst& load, int depth = 0) {
  if (Value* content = depth > 0 ? known_content(address, load.getType(), &load) : nullptr) return content;
  if (auto* choice = dyn_cast<SelectInst>(address); choice != nullptr && depth < 4) {
    Value* first = chosen_content(choice->getTrueValue(), load, depth + 1);
    Value* second = first != nullptr ? chosen_content(choice->getFalseValue(), load, depth + 1) : nullptr;
    return second != nullptr ? IRBuilder<>(&load).CreateSelect(choice->getCondition(), first, second)
                             : nullptr;
  }
  auto* merge = dyn_cast<PHINode>(address);
  if (merge == nullptr || merge->getParent() != load.getParent()) return nullptr;
  for (const Instruction* between = merge; between != &load; between = between->getNextNode())
    if (between->mayWriteToMemory()) return nullptr;
  SmallVector<Value*> contents;
  for (const auto [block, incoming] : zip(merge->blocks(), merge->incoming_values()))
    contents.push_back(known_content(incoming, load.getType(), block->getTerminator()));
  if (is_contained(contents, nullptr)) return nullptr;
  PHINode* merged = IRBuilder<>(merge).CreatePHI(load.getType(), contents.size());
  for (const auto [block, content] : zip(merge->blocks(), contents)) merged->addIncoming(content, block);
  return merged;
}

bool is_long_double(const Type* type) {
  return type->isFloatingPointTy() && type->getPrimitiveSizeInBits() > 64 &&
         APFloat::semanticsPrecision(type->getFltSemantics()) == std::numeric_limits<long double>::digits;
}

/// LLVM folds no function of a long double. This process has the host's.
Value* folded_long_double(CallInst& call) {
  using Real = long double;
  static const std::map<StringRef, Real (*)(Real)> unary = {
      {"acos", acosl},     {"asin", asinl},    {"atan", atanl}, {"cbrt", cbrtl},   {"ceil", ceill},
      {"cos", cosl},       {"cosh", coshl},    {"exp", expl},   {"exp2", exp2l},   {"floor", floorl},
      {"log", logl},       {"log10", log10l},  {"log2", log2l}, {"round", roundl}, {"sin", sinl},
      {"sinh", sinhl},     {"sqrt", sqrtl},    {"tan", tanl},   {"tanh", tanhl},   {"trunc", truncl},
      {"lgamma", lgammal}, {"tgamma", tgammal}};
  static const std::map<StringRef, Real (*)(Real, Real)> binary = {
      {"atan2", atan2l}, {"fmod", fmodl}, {"hypot", hypotl}, {"pow", powl}};
  const Function* callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration() || !is_long_double(call.getType())) return nullptr;
  StringRef name = callee->getName();
  name = name.consume_front("llvm.") ? name.split('.').first : name.drop_back();
  const unsigned bits = call.getType()->getPrimitiveSizeInBits();
  SmallVector<Real> arguments;
  for (const Value* argument : call.args()) {
    const auto* constant = dyn_cast<ConstantFP>(argument);
    if (constant == nullptr || constant->getType() != call.getType()) return nullptr;
    std::memcpy(&arguments.emplace_back(), constant->getValue().bitcastToAPInt().getRawData(), bits / 8);
  }
  Real result = 0;
  if (arguments.size() == 1 && unary.contains(name))
    result = unary.at(name)(arguments[0]);
  else if (arguments.size() == 2 && binary.contains(name))
    result = binary.at(name)(arguments[0], arguments[1]);
  else
    return nullptr;
  std::uint64_t words[2] = {};
  std::memcpy(words, &result, bits / 8);
  return ConstantFP::get(call.getType(), APFloat(call.getType()->getFltSemantics(), APInt(bits, words)));
}

/// `x *= c` with a long double c needs no long double where the product is exact in one: when c is a power of
/// two, and in std::generate_canonical, which multiplies the range of an engine up to at most 64 bits.
Value* narrowed_product(FPTruncInst& narrowing) {
  Value* factor = nullptr;
  const APFloat* constant = nullptr;
  if (!is_long_double(narrowing.getSrcTy()) ||
      !match(narrowing.getOperand(0), m_c_FMul(m_FPExt(m_Value(factor)), m_APFloat(constant))))
    return nullptr;
  APFloat narrow = *constant;
  bool is_inexact = false;
  narrow.convert(APFloat::IEEEdouble(), APFloat::rmNearestTiesToEven, &is_inexact);
  const DILocation* place = narrowing.getDebugLoc();
  const bool is_canonical =
      place != nullptr && place->getScope()->getSubprogram()->getName().starts_with("generate_canonical");
  if (is_inexact || (narrow.getExactLog2Abs() == INT_MIN && !is_canonical)) return nullptr;
  IRBuilder<> builder(&narrowing);
  // Some devices have no double.
  const bool is_float = factor->getType()->isFloatTy() && narrowing.getType()->isFloatTy() &&
                        ConstantFP::isValueValidForType(factor->getType(), narrow);
  Type* type = is_float ? builder.getFloatTy() : builder.getDoubleTy();
  return builder.CreateFPTrunc(
      builder.CreateFMul(builder.CreateFPExt(factor, type), ConstantFP::get(type, narrow.convertToDouble())),
      narrowing.getType());
}

/// The value that was packed into `width` bits of `packed` from bit `low`, as small structs are for a call.
Value* packed_field(Value* packed, unsigned low, unsigned width, const DataLayout& layout, int depth = 0) {
  const unsigned size = packed->getType()->getIntegerBitWidth();
  if (low + width > size || depth > 8) return nullptr;
  if (size == width) return packed;
  if (const auto* constant = dyn_cast<ConstantInt>(packed))
    return ConstantInt::get(packed->getContext(), constant->getValue().extractBits(width, low));
  const APInt field = APInt::getBitsSet(size, low, low + width);
  const auto within = [&](Value* part, unsigned from) {
    return packed_field(part, from, width, layout, depth + 1);
  };
  Value *first = nullptr, *second = nullptr;
  const APInt* number = nullptr;
  if (match(packed, m_ZExt(m_Value(first))) || match(packed, m_Trunc(m_Value(first))))
    return within(first, low);
  if (match(packed, m_LShr(m_Value(first), m_APInt(number))))
    return within(first, low + number->getLimitedValue(size));
  if (match(packed, m_Shl(m_Value(first), m_APInt(number))) && number->ule(low))
    return within(first, low - number->getZExtValue());
  if (match(packed, m_And(m_Value(first), m_APInt(number))) && field.isSubsetOf(*number))
    return within(first, low);
  if (!match(packed, m_Or(m_Value(first), m_Value(second)))) return nullptr;
  if (field.isSubsetOf(computeKnownBits(first, layout).Zero)) return within(second, low);
  return field.isSubsetOf(computeKnownBits(second, layout).Zero) ? within(first, low) : nullptr;
}

/// The constant that a local is a copy of, if nothing else writes it and its address goes nowhere.
Value* copied_constant(AllocaInst& local) {
  MemCpyInst* copy = nullptr;
  SmallVector<Value*> addresses = {&local};
  while (!addresses.empty())
    for (const Use& use : addresses.pop_back_val()->uses()) {
      User* user = use.getUser();
      if (isa<GetElementPtrInst>(user)) addresses.push_back(user);
      if (isa<GetElementPtrInst, LoadInst>(user) || (isa<MemTransferInst>(user) && use.getOperandNo() == 1))
        continue;
      if (copy != nullptr || use.get() != &local || !isa<MemCpyInst>(user)) return nullptr;
      copy = cast<MemCpyInst>(user);
    }
  auto* source = copy != nullptr ? dyn_cast<GlobalVariable>(copy->getRawSource()) : nullptr;
  const auto size = local.getAllocationSize(local.getDataLayout());
  if (source == nullptr || !source->isConstant() || !source->hasInitializer() || !size ||
      !match(copy->getLength(), m_SpecificInt(*size)))
    return nullptr;
  source->setAlignment(std::max(source->getAlign().valueOrOne(), local.getAlign()));
  copy->eraseFromParent();
  return source;
}

/// An array whose size has become constant. Unlike memory from alloca(), it is not new in each pass of a
/// loop.
Value* fixed_array(AllocaInst& local) {
  if (!isa<ConstantInt>(local.getArraySize()) || !local_name(local).starts_with("vla")) return nullptr;
  return IRBuilder<>(&local.getFunction()->getEntryBlock().front()).Insert(local.clone());
}

/// std::less compares pointers as numbers.
Value* pointer_comparison(ICmpInst& test) {
  Value *left = nullptr, *right = nullptr;
  if (!test.getOperand(0)->getType()->isIntegerTy(64) ||
      !match(test.getOperand(0), m_PtrToInt(m_Value(left))) ||
      !match(test.getOperand(1), m_PtrToInt(m_Value(right))))
    return nullptr;
  return IRBuilder<>(&test).CreateICmp(test.getUnsignedPredicate(), left, right);
}

/// The class of a variable, of a new object and of an array's element is known, so a cast tells nothing of
/// it.
Value* needless_cast(CallInst& cast) {
  const Value* object = cast.getArgOperand(0)->stripInBoundsConstantOffsets();
  const bool is_known = isa<AllocaInst, Constant, GetElementPtrInst>(object) || isNoAliasCall(object);
  return is_known ? cast.getArgOperand(0) : nullptr;
}

Value* replacement(Instruction& instruction) {
  if (auto* test = dyn_cast<ICmpInst>(&instruction)) return pointer_comparison(*test);
  if (auto* load = dyn_cast<LoadInst>(&instruction))
    return load->isSimple() ? chosen_content(load->getPointerOperand(), *load) : nullptr;
  // They would hide stores from later loads, and matter only to arrays of varying size, which facts do not
  // have.
  if (match(&instruction,
            m_CombineOr(m_Intrinsic<Intrinsic::stacksave>(), m_Intrinsic<Intrinsic::stackrestore>())))
    return PoisonValue::get(instruction.getType());
  if (auto* call = dyn_cast<CallInst>(&instruction))
    return call->getCalledOperand()->getName() == class_cast ? needless_cast(*call)
                                                             : folded_long_double(*call);
  if (auto* narrowing = dyn_cast<FPTruncInst>(&instruction)) return narrowed_product(*narrowing);
  if (auto* local = dyn_cast<AllocaInst>(&instruction))
    return local->isStaticAlloca() ? copied_constant(*local) : fixed_array(*local);
  if (!isa<TruncInst>(instruction) || !instruction.getType()->isIntegerTy()) return nullptr;
  return packed_field(instruction.getOperand(0), 0, instruction.getType()->getIntegerBitWidth(),
                      instruction.getDataLayout());
}

/// Adds the users of `address` to `writes`, each after its own. False if any may read through it or keep it.
bool is_only_written(Instruction& address, std::vector<Instruction*>& writes) {
  for (const Use& use : address.uses()) {
    auto& user = *cast<Instruction>(use.getUser());
    const bool is_target = isa<StoreInst>(user) ? use.getOperandNo() == StoreInst::getPointerOperandIndex()
                                                : isa<MemIntrinsic>(user) && use.getOperandNo() == 0;
    if (is_target) {
      writes.push_back(&user);
    } else if (!isa<GetElementPtrInst>(user) || !is_only_written(user, writes)) {
      return false;
    }
  }
  writes.push_back(&address);
  return true;
}

}  // namespace

bool drop_unread_locals(Function& function) {
  std::vector<Instruction*> unread;
  for (Instruction& local : function.getEntryBlock())
    if (std::vector<Instruction*> writes; isa<AllocaInst>(local) && is_only_written(local, writes))
      append_range(unread, writes);
  for (Instruction* instruction : unread) instruction->eraseFromParent();
  return !unread.empty();
}

bool rewrite_idioms(Function& function) {
  std::vector<Instruction*> replaced;
  for (BasicBlock& block : function)
    for (Instruction& instruction : block)
      if (Value* better = replacement(instruction); better != nullptr && better != &instruction) {
        instruction.replaceAllUsesWith(better);
        replaced.push_back(&instruction);
        // It stays until the end, and must not pass for an earlier load.
        if (isa<LoadInst>(instruction))
          instruction.setOperand(0, PoisonValue::get(instruction.getOperand(0)->getType()));
      }
  for (Instruction* instruction : replaced) instruction->eraseFromParent();
  return !replaced.empty();
}

}  // namespace gpupp::reader
