#include "flow.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace gpupp::reader {
namespace {

using namespace llvm;

/// LLVM's LoopSimplify would also split a loop with a `continue` into two, and hoist code.
void give_form(Loop& loop, Flow& flow) {
  if (loop.getLoopPreheader() == nullptr)
    InsertPreheaderForLoop(&loop, &flow.dominators, &flow.loops, nullptr, false);
  formDedicatedExitBlocks(&loop, &flow.dominators, &flow.loops, nullptr, false);
  SmallSetVector<BasicBlock*, 4> latches;
  MDNode* properties = nullptr;
  for (BasicBlock* block : predecessors(loop.getHeader()))
    if (loop.contains(block)) {
      latches.insert(block);
      if (MDNode* own = block->getTerminator()->getMetadata(LLVMContext::MD_loop)) properties = own;
    }
  if (loop.getLoopLatch() == nullptr && SplitBlockPredecessors(loop.getHeader(), latches.getArrayRef(), "",
                                                               &flow.dominators, &flow.loops) != nullptr)
    loop.setLoopID(properties);
}

/// Reversed, this has a loop's body before what follows the loop, and a branch's first arm before its second.
void add_in_post_order(BasicBlock* block, DenseSet<BasicBlock*>& seen, Flow& flow) {
  if (!seen.insert(block).second) return;
  const Loop* loop = flow.loops.getLoopFor(block);
  SmallVector<BasicBlock*> next(successors(block));
  std::reverse(next.begin(), next.end());
  std::stable_partition(next.begin(), next.end(),
                        [&](BasicBlock* each) { return loop != nullptr && !loop->contains(each); });
  for (BasicBlock* each : next) add_in_post_order(each, seen, flow);
  flow.order.push_back(block);
}

/// The iteration of Cooper, Harvey and Kennedy on the reversed graph, which leaves out what cannot return.
void find_post_dominators(Flow& flow) {
  const auto exit =
      find_if(flow.order, [](BasicBlock* block) { return isa<ReturnInst>(block->getTerminator()); });
  if (exit == flow.order.end()) return;
  const SmallVector<BasicBlock*> order(inverse_post_order(*exit));
  DenseMap<const BasicBlock*, int> numbers;
  for (const auto [number, block] : enumerate(order)) numbers[block] = number;
  std::vector<int> parents(order.size(), -1);
  parents.back() = order.size() - 1;
  for (bool has_changed = true; std::exchange(has_changed, false);)
    for (int block = order.size() - 2; block >= 0; block--) {
      int common = -1;
      for (const BasicBlock* successor : successors(order[block])) {
        if (!numbers.contains(successor) || parents[numbers[successor]] < 0) continue;
        int other = numbers[successor];
        while (common >= 0 && common != other) {
          int& lower = common < other ? common : other;
          lower = parents[lower];
        }
        common = other;
      }
      has_changed |= std::exchange(parents[block], common) != common;
    }
  for (std::size_t block = 0; block + 1 < order.size(); block++)
    flow.post_dominators[order[block]] = order[parents[block]];
}

}  // namespace

Flow::Flow(Function& function) : dominators(function), loops(dominators) {
  const auto all = loops.getLoopsInPreorder();
  for (Loop* loop : reverse(all)) give_form(*loop, *this);
  DenseSet<BasicBlock*> seen;
  add_in_post_order(&function.getEntryBlock(), seen, *this);
  std::reverse(order.begin(), order.end());
  find_post_dominators(*this);
  if (all.empty()) return;

  const TargetLibraryInfoImpl known_functions{Triple(function.getParent()->getTargetTriple())};
  TargetLibraryInfo library(known_functions);
  AssumptionCache assumptions(function);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);
  for (const Loop* loop : all) {
    // LLVM counts passes through the header. The last one does not enter the body if the header tests.
    const unsigned passes = evolution.getSmallConstantMaxTripCount(loop);
    const auto* tested = dyn_cast<SCEVConstant>(
        evolution.getExitCount(loop, loop->getHeader(), ScalarEvolution::ConstantMaximum));
    const bool ends_in_header =
        loop->getLoopLatch() != loop->getHeader() && tested != nullptr && tested->getAPInt() == passes - 1;
    most_trips[loop] = passes > 1 && ends_in_header ? passes - 1 : passes;
  }
}

Term unrolling(const Loop& loop) {
  if (const auto count = getOptionalIntLoopAttribute(&loop, "llvm.loop.unroll.count"))
    return std::to_string(*count);
  if (getBooleanLoopAttribute(&loop, "llvm.loop.unroll.disable")) return "1";
  const bool is_full = getBooleanLoopAttribute(&loop, "llvm.loop.unroll.full") ||
                       getBooleanLoopAttribute(&loop, "llvm.loop.unroll.enable");
  return is_full ? "full" : "none";
}

}  // namespace gpupp::reader
