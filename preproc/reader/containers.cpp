// Gives constant offsets to the accesses to a local that holds containers, so that it can be split into
// values, in which allocations.cpp can follow their pointers.
#include "containers.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/Loads.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "allocations.h"
#include "flow.h"

namespace gpupp::reader {
namespace {

using namespace llvm;

constexpr unsigned most_trips = 17;
constexpr unsigned most_unrolled = 3000;  // instructions that come of one loop

/// The locals that hold pointers which are later freed.
SetVector<Value*> owners_in(Function& function) {
  SetVector<Value*> owners;
  for (const Instruction& instruction : instructions(function)) {
    SmallVector<const Value*> sources;
    SmallVector<const Value*> holders;
    if (is_release(instruction)) getUnderlyingObjects(instruction.getOperand(0), sources, nullptr, 0);
    for (const Value* source : sources)
      if (const auto* load = dyn_cast<LoadInst>(source))
        getUnderlyingObjects(load->getPointerOperand(), holders, nullptr, 0);
    for (const Value* holder : holders)
      if (isa<AllocaInst>(holder)) owners.insert(const_cast<Value*>(holder));
  }
  return owners;
}

bool is_short(const Loop& loop, ScalarEvolution& evolution) {
  const unsigned trips = evolution.getSmallConstantMaxTripCount(&loop);
  std::size_t size = 0;
  for (const BasicBlock* block : loop.blocks()) size += block->size();
  return trips > 0 && trips <= most_trips && size * trips <= most_unrolled;
}

/// The short loops without which each access to `owner` would have a constant offset; none if that is not so.
SetVector<const Loop*> loops_through(Value& owner, ScalarEvolution& evolution) {
  SetVector<const Loop*> loops;
  for (Value* address : addresses_in(owner)) {
    if (none_of(address->users(), IsaPred<LoadInst, StoreInst, MemIntrinsic>)) continue;
    const SCEV* offset = evolution.getMinusSCEV(evolution.getSCEV(address), evolution.getSCEV(&owner));
    while (const auto* steps = dyn_cast<SCEVAddRecExpr>(offset)) {
      if (!isa<SCEVConstant>(steps->getStepRecurrence(evolution)) || !is_short(*steps->getLoop(), evolution))
        return {};
      loops.insert(steps->getLoop());
      offset = steps->getStart();
    }
    if (!isa<SCEVConstant>(offset)) return {};
  }
  return loops;
}

/// Rewrites an access through a choice of two places in locals, so that it reads or writes both.
bool access_both(Instruction& access) {
  const DataLayout& layout = access.getDataLayout();
  Type* const type = getLoadStoreType(&access);
  APInt offset(64, 0);
  auto* choice = dyn_cast<SelectInst>(
      getLoadStorePointerOperand(&access)->stripAndAccumulateConstantOffsets(layout, offset, true));
  if (choice == nullptr || offset.isNegative() || !type->isPointerTy()) return false;
  const APInt end = offset + layout.getTypeStoreSize(type);
  for (const Value* place : {choice->getTrueValue(), choice->getFalseValue()})
    if (!isa<AllocaInst>(getUnderlyingObject(place)) ||
        !isDereferenceableAndAlignedPointer(place, Align(1), end, layout))
      return false;
  IRBuilder<> builder(&access);
  const Align alignment = getLoadStoreAlignment(&access);
  Value* const is_first = choice->getCondition();
  Value* const first = builder.CreatePtrAdd(choice->getTrueValue(), builder.getInt(offset));
  Value* const second = builder.CreatePtrAdd(choice->getFalseValue(), builder.getInt(offset));
  const auto load = [&](Value* place) { return builder.CreateAlignedLoad(type, place, alignment); };
  Value* const old = load(first);
  if (auto* store = dyn_cast<StoreInst>(&access)) {
    builder.CreateAlignedStore(builder.CreateSelect(is_first, store->getValueOperand(), old), first,
                               alignment);
    builder.CreateAlignedStore(builder.CreateSelect(is_first, load(second), store->getValueOperand()), second,
                               alignment);
  } else {
    access.replaceAllUsesWith(builder.CreateSelect(is_first, old, load(second)));
  }
  access.eraseFromParent();
  return true;
}

/// The same for a comparison, such as the test for self-assignment.
bool compare_both(ICmpInst& comparison) {
  const auto is_chosen = [](const Value* place) {
    const auto* choice = dyn_cast<SelectInst>(place);
    return choice != nullptr && isa<AllocaInst>(getUnderlyingObject(choice->getTrueValue()));
  };
  Use* const place = find_if(comparison.operands(), is_chosen);
  if (place == comparison.op_end()) return false;
  auto* choice = cast<SelectInst>(place);
  IRBuilder<> builder(&comparison);
  const auto with = [&](Value* arm) {
    Instruction* copy = builder.Insert(comparison.clone());
    copy->setOperand(place->getOperandNo(), arm);
    return copy;
  };
  Value* const first = with(choice->getTrueValue());
  comparison.replaceAllUsesWith(
      builder.CreateSelect(choice->getCondition(), first, with(choice->getFalseValue())));
  comparison.eraseFromParent();
  return true;
}

}  // namespace

bool split_chosen_containers(Function& function) {
  SetVector<Instruction*> accesses;
  for (Value* owner : owners_in(function))
    for (Value* address : addresses_in(*owner))
      for (User* user : address->users())
        if (isa<LoadInst, StoreInst, ICmpInst>(user)) accesses.insert(cast<Instruction>(user));
  bool has_changed = false;
  for (Instruction* access : accesses)
    has_changed |= isa<ICmpInst>(access) ? compare_both(cast<ICmpInst>(*access)) : access_both(*access);
  return has_changed;
}

bool unroll_over_containers(Function& function) {
  const SetVector<Value*> owners = owners_in(function);
  if (owners.empty()) return false;
  Flow flow(function);
  const TargetLibraryInfoImpl known_functions{Triple(function.getParent()->getTargetTriple())};
  TargetLibraryInfo library(known_functions);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, flow.dominators, flow.loops);
  SetVector<const Loop*> chosen;
  for (Value* owner : owners) chosen.set_union(loops_through(*owner, evolution));
  // The loops around these wait for the next round, in which their size is known.
  SmallVector<Loop*> inner;
  for (Loop* loop : flow.loops.getLoopsInPreorder())
    if (chosen.contains(loop) &&
        none_of(chosen, [&](const Loop* other) { return other != loop && loop->contains(other); }))
      inner.push_back(loop);
  const TargetTransformInfo target(function.getDataLayout());
  OptimizationRemarkEmitter remarks(&function);
  for (Loop* loop : inner) {
    const unsigned trips = evolution.getSmallConstantMaxTripCount(loop);
    if (trips == 0) continue;
    formLCSSARecursively(*loop->getOutermostLoop(), flow.dominators, &flow.loops, &evolution);
    const UnrollLoopOptions options{.Count = trips,
                                    .Force = true,
                                    .Runtime = false,
                                    .AllowExpensiveTripCount = false,
                                    .UnrollRemainder = false,
                                    .ForgetAllSCEV = true};
    UnrollLoop(loop, options, &flow.loops, &evolution, &flow.dominators, &assumptions, &target, &remarks,
               true);
  }
  return !inner.empty();
}

}  // namespace gpupp::reader
