// Each value of a type that facts do not have is replaced by scalars, its parts. All that remains of
// aggregates is the several results of a call, as a flat struct that is built only to be returned.
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Local.h>

#include "integers.h"
#include "markers.h"
#include "phases.h"

namespace gpupp::reader {
namespace {

using namespace llvm;

bool is_legal(const Type* type) {
  if (!type->isIntegerTy()) return !type->isAggregateType() && !type->isVectorTy();
  const unsigned width = type->getIntegerBitWidth();
  return width == 1 || width == 8 || width == 16 || width == 32 || width == 64;
}

/// A part's type, and the bits of the whole that it holds.
struct Slot {
  Type* type;
  std::uint64_t first;
  unsigned bits;
};
using Slots = SmallVector<Slot, 2>;

unsigned member_count(const Type* type) {
  if (const auto* vector = dyn_cast<FixedVectorType>(type)) return vector->getNumElements();
  return type->isStructTy()  ? type->getStructNumElements()
         : type->isArrayTy() ? type->getArrayNumElements()
                             : 0;
}

Slots slots_of(Type* type, const DataLayout& layout, std::uint64_t first = 0) {
  Slots slots;
  if (type->isVoidTy()) return slots;
  if (is_legal(type)) return {{type, first, type->isSized() ? unsigned(layout.getTypeSizeInBits(type)) : 0}};
  for (unsigned low = 0, width = type->isIntegerTy() ? type->getIntegerBitWidth() : 0; low < width; low += 64)
    slots.push_back({Type::getIntNTy(type->getContext(), std::clamp(llvm::bit_ceil(width), 8U, 64U)),
                     first + low, std::min(width - low, 64U)});
  for (unsigned index = 0; index < member_count(type); index++) {
    auto* record = dyn_cast<StructType>(type);
    Type* member = type->getContainedType(record != nullptr ? index : 0);
    const std::uint64_t offset = record != nullptr
                                     ? layout.getStructLayout(record)->getElementOffsetInBits(index)
                                 : type->isArrayTy() ? layout.getTypeAllocSizeInBits(member) * index
                                                     : layout.getTypeSizeInBits(member) * index;
    slots.append(slots_of(member, layout, first + offset));
  }
  return slots;
}

FunctionType* legal_signature(const FunctionType* type, const DataLayout& layout) {
  SmallVector<Type*> results, parameters;
  for (const Slot& slot : slots_of(type->getReturnType(), layout)) results.push_back(slot.type);
  for (Type* parameter : type->params())
    for (const Slot& slot : slots_of(parameter, layout)) parameters.push_back(slot.type);
  if (results.empty()) results.push_back(Type::getVoidTy(type->getContext()));
  return FunctionType::get(results.size() == 1 ? results[0] : StructType::get(type->getContext(), results),
                           parameters, type->isVarArg());
}

class Splitter {
 public:
  explicit Splitter(Function& function) : layout_(function.getDataLayout()), b_(function.getContext()) {}

  /// Returns the function, or the namesake that has taken its body.
  Function& split(Function& old) {
    EliminateUnreachableBlocks(old);
    Function& function = with_legal_signature(old);
    std::vector<Instruction*> replaced;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function))
      for (Instruction& instruction : *block)
        if (!is_legal(instruction.getType()) ||
            any_of(instruction.operand_values(), [](Value* each) { return !is_legal(each->getType()); }))
          replaced.push_back(&instruction);
    for (Instruction* instruction : replaced) {
      b_.SetInsertPoint(instruction);
      Parts parts = lowered(*instruction);
      if (is_legal(instruction->getType()) && !instruction->use_empty())
        instruction->replaceAllUsesWith(parts[0]);
      parts_[instruction] = std::move(parts);
    }
    for (Instruction* instruction : replaced)
      if (auto* merge = dyn_cast<PHINode>(instruction))
        for (const auto [block, value] : zip(merge->blocks(), merge->incoming_values()))
          for (const auto [part, incoming] : zip(parts_of(merge), parts_of(value)))
            cast<PHINode>(part)->addIncoming(incoming, block);
    for (Instruction* instruction : replaced) instruction->dropAllReferences();
    for (Instruction* instruction : replaced) instruction->eraseFromParent();
    if (&function != &old) old.eraseFromParent();
    return function;
  }

 private:
  Function& with_legal_signature(Function& old) {
    FunctionType* type = legal_signature(old.getFunctionType(), layout_);
    if (type == old.getFunctionType()) return old;
    Function* function = Function::Create(type, old.getLinkage(), "", old.getParent());
    function->takeName(&old);
    function->splice(function->end(), &old);
    old.replaceAllUsesWith(function);
    Argument* next = function->arg_begin();
    for (Argument& parameter : old.args()) {
      if (is_legal(parameter.getType())) parameter.replaceAllUsesWith(next);
      Parts& parts = parts_[&parameter];
      while (parts.size() < slots(&parameter).size()) parts.push_back(next++);
    }
    return *function;
  }

  Slots slots(const Value* value) const { return slots_of(value->getType(), layout_); }

  Parts parts_of(Value* value) {
    if (is_legal(value->getType())) return {value};
    auto* constant = dyn_cast<Constant>(value);
    if (constant == nullptr) return parts_[value];
    Parts parts;
    if (const auto* integer = dyn_cast<ConstantInt>(value))
      for (const Slot& slot : slots(value))
        parts.push_back(
            ConstantInt::get(slot.type, integer->getValue().extractBitsAsZExtValue(slot.bits, slot.first)));
    for (unsigned index = 0; index < member_count(value->getType()); index++)
      parts.append(parts_of(constant->getAggregateElement(index)));
    // An undefined integer must still have zeros above its width.
    if (parts.empty())
      for (const Slot& slot : slots(value)) parts.push_back(Constant::getNullValue(slot.type));
    return parts;
  }

  template <class Make>
  Parts for_each_slot(const Value& value, Make make) {
    Parts parts;
    for (const Slot& slot : slots(&value)) parts.push_back(make(slot, parts.size()));
    return parts;
  }

  /// The bits of `wanted`, gathered from the values that hold those of `sources`.
  Value* gathered(const Slot& wanted, const Slots& sources, const Parts& values) {
    Type* word = b_.getIntNTy(layout_.getTypeSizeInBits(wanted.type));
    Value* bits = nullptr;
    for (auto [source, value] : zip(sources, values)) {
      if (source.first >= wanted.first + wanted.bits || wanted.first >= source.first + source.bits) continue;
      if (source.type == wanted.type && source.first == wanted.first && source.bits == wanted.bits)
        return value;
      Value* piece = b_.CreateBitOrPointerCast(value, b_.getIntNTy(layout_.getTypeSizeInBits(source.type)));
      if (source.first < wanted.first) piece = b_.CreateLShr(piece, wanted.first - source.first);
      piece = b_.CreateZExtOrTrunc(piece, word);
      if (source.first > wanted.first) piece = b_.CreateShl(piece, source.first - wanted.first);
      bits = bits != nullptr ? b_.CreateOr(bits, piece) : piece;
    }
    return b_.CreateBitOrPointerCast(masked(b_, bits, wanted.bits), wanted.type);
  }

  Parts regrouped(const Slots& wanted, const Slots& sources, const Parts& values) {
    Parts parts;
    for (const Slot& slot : wanted) parts.push_back(gathered(slot, sources, values));
    return parts;
  }

  /// The accesses that cover the bytes of a value and no others.
  Slots accesses(const Value* value) {
    Slots pieces;
    for (const Slot& slot : slots(value)) {
      const bool is_whole = slot.bits == layout_.getTypeSizeInBits(slot.type);
      if (is_whole) pieces.push_back(slot);
      for (unsigned done = 0, bits = is_whole ? 0 : alignTo(slot.bits, 8); done < bits;
           done += pieces.back().bits)
        pieces.push_back(
            {b_.getIntNTy(llvm::bit_floor(bits - done)), slot.first + done, llvm::bit_floor(bits - done)});
    }
    return pieces;
  }

  Parts accessed(Instruction& access) {
    Value* stored = isa<StoreInst>(access) ? access.getOperand(0) : nullptr;
    const Slots pieces = accesses(stored != nullptr ? stored : &access);
    Parts loaded;
    for (const Slot& piece : pieces) {
      Value* address =
          b_.CreateConstInBoundsGEP1_64(b_.getInt8Ty(), getLoadStorePointerOperand(&access), piece.first / 8);
      const Align alignment = commonAlignment(getLoadStoreAlignment(&access), piece.first / 8);
      if (stored != nullptr)
        b_.CreateAlignedStore(gathered(piece, slots(stored), parts_of(stored)), address, alignment);
      else
        loaded.push_back(b_.CreateAlignedLoad(piece.type, address, alignment));
    }
    return regrouped(slots(&access), pieces, loaded);
  }

  Parts called(CallInst& call) {
    Parts arguments;
    for (Value* argument : call.args()) arguments.append(parts_of(argument));
    CallInst* legal =
        b_.CreateCall(legal_signature(call.getFunctionType(), layout_), call.getCalledOperand(), arguments);
    if (call.doesNotReturn()) legal->setDoesNotReturn();
    return for_each_slot(call, [&](const Slot&, unsigned index) {
      return legal->getType()->isStructTy() ? b_.CreateExtractValue(legal, index) : legal;
    });
  }

  void returned(const Parts& parts) {
    Value* result = parts.size() == 1 ? parts[0]
                    : parts.empty()   ? nullptr
                                      : PoisonValue::get(b_.getCurrentFunctionReturnType());
    for (unsigned index = 0; parts.size() > 1 && index < parts.size(); index++)
      result = b_.Insert(InsertValueInst::Create(result, parts[index], index));
    b_.CreateRet(result);
  }

  std::size_t first_part(Type* type, ArrayRef<unsigned> path) {
    std::size_t count = 0;
    for (const unsigned index : path) {
      for (unsigned before = 0; before < index; before++)
        count += slots_of(ExtractValueInst::getIndexedType(type, before), layout_).size();
      type = ExtractValueInst::getIndexedType(type, index);
    }
    return count;
  }

  /// Vectors whose elements are legal, so that each is one part.
  Parts elementwise(Instruction& instruction) {
    SmallVector<Parts> operands;
    for (Value* each : instruction.operands()) operands.push_back(parts_of(each));
    const auto is_at = [&](Value* index, unsigned lane) {
      return b_.CreateICmpEQ(index, ConstantInt::get(index->getType(), lane));
    };
    if (isa<ExtractElementInst>(instruction)) {
      Value* chosen = operands[0][0];
      for (const auto [lane, element] : drop_begin(enumerate(operands[0])))
        chosen = b_.CreateSelect(is_at(operands[1][0], lane), element, chosen);
      return {chosen};
    }
    const auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!instruction.getType()->isVectorTy() ||
        (call != nullptr && !isTriviallyVectorizable(call->getIntrinsicID())))
      return {};
    return for_each_slot(instruction, [&](const Slot& slot, unsigned lane) -> Value* {
      if (isa<InsertElementInst>(instruction))
        return b_.CreateSelect(is_at(operands[2][0], lane), operands[1][0], operands[0][lane]);
      if (const auto* shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
        const std::size_t from = std::max(shuffle->getMaskValue(lane), 0);
        return operands[from / operands[0].size()][from % operands[0].size()];
      }
      Parts scalars;
      for (const Parts& each : operands) scalars.push_back(each[lane % each.size()]);
      if (call != nullptr)
        return b_.CreateIntrinsic(slot.type, call->getIntrinsicID(), ArrayRef(scalars).drop_back());
      Instruction* scalar = instruction.clone();
      scalar->mutateType(slot.type);
      for (const auto [index, value] : enumerate(scalars)) scalar->setOperand(index, value);
      return b_.Insert(scalar);
    });
  }

  Parts computed(Instruction& instruction) {
    Value* first = instruction.getOperand(0);
    if (isa<BitCastInst>(instruction)) return regrouped(slots(&instruction), slots(first), parts_of(first));
    if (first->getType()->isVectorTy() || instruction.getType()->isVectorTy())
      return is_legal(first->getType()->getScalarType()) && is_legal(instruction.getType()->getScalarType())
                 ? elementwise(instruction)
                 : Parts();
    if (!isa<BinaryOperator, ICmpInst, CastInst>(instruction)) return {};
    return integer_operation(b_, instruction, parts_of(first),
                             parts_of(instruction.getOperand(instruction.getNumOperands() - 1)),
                             slots(&instruction)[0].type);
  }

  Parts lowered(Instruction& instruction) {
    if (isa<PHINode>(instruction))
      return for_each_slot(instruction,
                           [&](const Slot& slot, unsigned) { return b_.CreatePHI(slot.type, 2); });
    if (isa<LoadInst, StoreInst>(instruction)) return accessed(instruction);
    if (isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction))
      return called(cast<CallInst>(instruction));
    Parts first = parts_of(instruction.getOperand(0));
    if (isa<ReturnInst>(instruction)) {
      returned(first);
      return {};
    }
    if (auto* choice = dyn_cast<SwitchInst>(&instruction)) {
      SwitchInst* legal = b_.CreateSwitch(first[0], choice->getDefaultDest());
      for (const auto& each : choice->cases())
        legal->addCase(cast<ConstantInt>(parts_of(each.getCaseValue())[0]), each.getCaseSuccessor());
      return {};
    }
    if (isa<SelectInst>(instruction)) {
      const Parts then = parts_of(instruction.getOperand(1)), otherwise = parts_of(instruction.getOperand(2));
      return for_each_slot(instruction, [&](const Slot&, unsigned index) {
        return b_.CreateSelect(first[index % first.size()], then[index], otherwise[index]);
      });
    }
    Type* whole = instruction.getOperand(0)->getType();
    if (const auto* member = dyn_cast<ExtractValueInst>(&instruction))
      return Parts(ArrayRef(first).slice(first_part(whole, member->getIndices()), slots(member).size()));
    if (const auto* member = dyn_cast<InsertValueInst>(&instruction)) {
      copy(parts_of(instruction.getOperand(1)), first.begin() + first_part(whole, member->getIndices()));
      return first;
    }
    if (Parts parts = computed(instruction); !parts.empty()) return parts;
    mark_unsupported(b_,
                     isa<AtomicCmpXchgInst>(instruction) ? "an atomic compare-and-exchange"
                                                         : "this operation on a vector or a wide integer",
                     b_.getVoidTy());
    return for_each_slot(instruction,
                         [](const Slot& slot, unsigned) { return Constant::getNullValue(slot.type); });
  }

  const DataLayout& layout_;
  IRBuilder<> b_;
  DenseMap<const Value*, Parts> parts_;
};

/// No pass may do this: it would fold the results of calls back into aggregates.
void tidy(Function& function) {
  const ReversePostOrderTraversal<Function*> blocks(&function);
  for (BasicBlock* block : blocks)
    for (Instruction& instruction : *block)
      if (!isa<InsertValueInst, ExtractValueInst>(instruction) && !instruction.use_empty())
        if (Value* simpler = simplifyInstruction(&instruction, {function.getDataLayout()}))
          instruction.replaceAllUsesWith(simpler);
  rewrite_idioms(function);
  SmallVector<WeakTrackingVH> unused;
  for (Instruction& instruction : instructions(function))
    if (isInstructionTriviallyDead(&instruction)) unused.emplace_back(&instruction);
  RecursivelyDeleteTriviallyDeadInstructions(unused);
}

void expand_constants(Instruction& user) {
  for (Use& operand : user.operands())
    if (const auto* constant = dyn_cast<ConstantExpr>(operand)) {
      const auto* merge = dyn_cast<PHINode>(&user);
      Instruction* computed = constant->getAsInstruction();
      computed->insertBefore(merge != nullptr ? merge->getIncomingBlock(operand)->getTerminator() : &user);
      computed->setDebugLoc(user.getDebugLoc());
      operand = computed;
      expand_constants(*computed);
    }
}

}  // namespace

void legalise(Module& module) {
  std::vector<Function*> defined;
  for (Function& function : module)
    if (!function.isDeclaration()) defined.push_back(&function);
  for (Function* each : defined) {
    for (Instruction& instruction : instructions(each)) expand_constants(instruction);
    Function& function = Splitter(*each).split(*each);
    tidy(function);
    for (Instruction& instruction : instructions(function)) expand_constants(instruction);
  }
}

}  // namespace gpupp::reader
