#include "records.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace gpupp::reader {
namespace {

using namespace llvm;

struct Stretch {
  const Value* variable = nullptr;  ///< Null unless it is a capture or a global.
  std::int64_t begin = 0, end = 0;

  [[nodiscard]] bool holds(const Stretch& part) const {
    return variable != nullptr && variable == part.variable && begin <= part.begin && part.end <= end;
  }
};

Stretch stretch_at(const Value* address, std::uint64_t bytes, const DataLayout& layout) {
  APInt offset(layout.getIndexTypeSizeInBits(address->getType()), 0);
  const Value* base = address->stripAndAccumulateConstantOffsets(layout, offset, true);
  if (!isa<Argument, GlobalVariable>(base)) return {};
  return {base, offset.getSExtValue(), offset.getSExtValue() + static_cast<std::int64_t>(bytes)};
}

Stretch stretch_of(const LoadInst& load) {
  const DataLayout& layout = load.getDataLayout();
  return stretch_at(load.getPointerOperand(), layout.getTypeStoreSize(load.getType()), layout);
}

Stretch stretch_of(const MemCpyInst& copy, const Value* address) {
  const auto* length = dyn_cast<ConstantInt>(copy.getLength());
  return length != nullptr ? stretch_at(address, length->getZExtValue(), copy.getDataLayout()) : Stretch();
}

bool is_ranked(const Value& value) {
  return any_of(value.users(), [](const User* user) {
    if (isa<SExtInst, ZExtInst, FPExtInst>(user)) return is_ranked(*user);
    return isa<CmpInst>(user) && cast<CmpInst>(user)->isRelational();
  });
}

void skip_copy_to_itself(MemCpyInst& copy) {
  auto* choice = dyn_cast<SelectInst>(copy.getRawSource());
  if (choice == nullptr) return;
  const Stretch target = stretch_of(copy, copy.getRawDest());
  const bool is_first_own = target.holds(stretch_of(copy, choice->getTrueValue()));
  if (!is_first_own && !target.holds(stretch_of(copy, choice->getFalseValue()))) return;
  Instruction* onward = SplitBlockAndInsertIfThen(choice->getCondition(), &copy, false);
  if (is_first_own)
    cast<BranchInst>(onward->getParent()->getSinglePredecessor()->getTerminator())->swapSuccessors();
  copy.moveBefore(onward);
  copy.setSource(is_first_own ? choice->getFalseValue() : choice->getTrueValue());
}

void separate(MemCpyInst& copy, const LoadInst& key) {
  const Stretch whole = stretch_of(copy, copy.getRawDest()), member = stretch_of(key);
  IRBuilder<> builder(&copy);
  const auto copy_part = [&](std::int64_t begin, std::int64_t end, Type* type) {
    if (begin == end) return;
    const auto offset = static_cast<std::uint64_t>(begin - whole.begin);
    const auto moved = [&](Value* address) {
      return offset == 0 ? address : builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), address, offset);
    };
    Value* from = moved(copy.getRawSource());
    Value* to = moved(copy.getRawDest());
    const Align from_align = commonAlignment(copy.getSourceAlign().valueOrOne(), offset);
    const Align to_align = commonAlignment(copy.getDestAlign().valueOrOne(), offset);
    if (type != nullptr) {
      builder.CreateAlignedStore(builder.CreateAlignedLoad(type, from, from_align), to, to_align);
    } else {
      builder.CreateMemCpy(to, to_align, from, from_align, end - begin);
    }
  };
  copy_part(member.begin, member.end, key.getType());
  copy_part(whole.begin, member.begin, nullptr);
  copy_part(member.end, whole.end, nullptr);
  copy.eraseFromParent();
}

}  // namespace

bool separate_compared_members(Function& entry) {
  std::vector<MemCpyInst*> copies;
  std::vector<const LoadInst*> keys;
  for (Instruction& instruction : instructions(entry)) {
    auto* copy = dyn_cast<MemCpyInst>(&instruction);
    if (copy != nullptr && !copy->isVolatile() && stretch_of(*copy, copy->getRawDest()).variable != nullptr)
      copies.push_back(copy);
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (load != nullptr && load->isSimple() && !load->getType()->isPointerTy() &&
        stretch_of(*load).variable != nullptr && is_ranked(*load))
      keys.push_back(load);
  }
  if (copies.empty() || keys.empty()) return false;

  const DominatorTree dominators(entry);
  const auto covers = [](const MemCpyInst* copy, const LoadInst* key) {
    return stretch_of(*copy, copy->getRawDest()).holds(stretch_of(*key));
  };
  // What the iteration has itself assigned is no earlier best.
  llvm::erase_if(keys, [&](const LoadInst* key) {
    return any_of(
        copies, [&](const MemCpyInst* copy) { return covers(copy, key) && dominators.dominates(copy, key); });
  });
  std::vector<std::pair<MemCpyInst*, const LoadInst*>> found;
  for (MemCpyInst* copy : copies) {
    const auto key = find_if(
        keys, [&](const LoadInst* each) { return covers(copy, each) && dominators.dominates(each, copy); });
    if (key != keys.end()) found.emplace_back(copy, *key);
  }
  for (const auto& [copy, key] : found) {
    skip_copy_to_itself(*copy);
    separate(*copy, *key);
  }
  return !found.empty();
}

}  // namespace gpupp::reader
