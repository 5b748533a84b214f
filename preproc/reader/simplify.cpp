// Bottom-up inlining. Each function is simplified once, after its callees, and the copies of one callee add
// a bounded amount of code. A large callee is only chosen on the way up, and inlined at the end, from the
// top. So no code is simplified again for each call above it, and the work is linear in what is reached.
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LazyValueInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/MemorySSA.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/ADCE.h>
#include <llvm/Transforms/Scalar/EarlyCSE.h>
#include <llvm/Transforms/Scalar/InstSimplifyPass.h>
#include <llvm/Transforms/Scalar/JumpThreading.h>
#include <llvm/Transforms/Scalar/LowerConstantIntrinsics.h>
#include <llvm/Transforms/Scalar/SCCP.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Scalar/SimplifyCFG.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "allocations.h"
#include "comparisons.h"
#include "containers.h"
#include "dispatch.h"
#include "markers.h"
#include "phases.h"
#include "records.h"

namespace gpupp::reader {
namespace {

using namespace llvm;

constexpr unsigned growth_limit = 3000;  // instructions that the copies of one callee may add
constexpr unsigned small_size = 40;      // a callee of this size costs little more than its call
constexpr unsigned large_size = 200;
constexpr int round_limit = 16;  // each round may turn indirect calls into direct ones

// Kinds of metadata on calls.
constexpr const char* caught = "gpupp.caught";
constexpr const char* postponed = "gpupp.postponed";

Function* defined_callee(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration() ? callee : nullptr;
}

bool is_indirect_call(const Instruction& instruction) {
  return isa<CallInst>(instruction) && cast<CallInst>(instruction).isIndirectCall();
}

/// Assembly that is only a comment, or a barrier to the optimiser.
bool is_empty_assembly(const CallBase& call) {
  const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  if (assembly == nullptr || !isa<CallInst>(call) || !call.getType()->isVoidTy()) return false;
  const StringRef text = StringRef(assembly->getAsmString()).trim();
  return text.empty() || (text.starts_with("#") && !text.contains('\n'));
}

bool may_throw(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr || call->doesNotThrow() || call->isInlineAsm()) return false;
  const Function* callee = call->getCalledFunction();
  return callee == nullptr || !callee->isDeclaration() || callee->getName().starts_with("_Z") ||
         callee->getName().starts_with("__cxa_");
}

/// Turns each invoke into a call, and marks those after whose exception the function can still return.
void remove_unwinding(Function& function) {
  if (!function.hasPersonalityFn()) return;
  const auto returning = returning_blocks(function);
  // Its handler is for a failed allocation, which on a device is an error and no exception.
  const bool is_shrinking = function.getName().starts_with("_ZNSt19__shrink_to_fit_aux") ||
                            (function.getName().starts_with("_ZNSt7__cxx1112basic_string") &&
                             function.getName().ends_with("7reserveEv"));
  for (BasicBlock& block : function)
    if (auto* invoke = dyn_cast<InvokeInst>(block.getTerminator())) {
      const bool is_caught = !is_shrinking && returning.contains(invoke->getUnwindDest());
      CallInst* call = changeToCall(invoke);
      if (is_caught) call->setMetadata(caught, MDNode::get(function.getContext(), {}));
    }
  removeUnreachableBlocks(function);
  function.setPersonalityFn(nullptr);
}

void copy_on_entry(Argument& parameter) {
  IRBuilder<> builder(&parameter.getParent()->getEntryBlock().front());
  AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
  copy->takeName(&parameter);
  copy->setAlignment(std::max(copy->getAlign(), parameter.getParamAlign().valueOrOne()));
  parameter.replaceAllUsesWith(copy);
  builder.SetInsertPointPastAllocas(parameter.getParent());
  builder.CreateMemCpy(copy, copy->getAlign(), &parameter, parameter.getParamAlign(),
                       *copy->getAllocationSize(copy->getDataLayout()));
}

/// Clang calls the copy of a parameter NAME.addr, and its temporaries ref.tmp, agg.tmp and so on.
void keep_name(Instruction& local) {
  const auto [name, rest] = local.getName().split('.');
  if (rest.starts_with("tmp") || name.starts_with("retval") || name.starts_with("coerce")) return;
  local.setMetadata(source_name, MDNode::get(local.getContext(), MDString::get(local.getContext(), name)));
}

void prepare(Function& function) {
  remove_unwinding(function);
  for (Argument& parameter : function.args()) {
    if (parameter.hasByValAttr() && !function.isDeclaration()) copy_on_entry(parameter);
    parameter.removeAttr(Attribute::ByVal);
    parameter.removeAttr(Attribute::NoAlias);
  }
  for (BasicBlock& block : function) {
    block.setName("");
    for (Instruction& instruction : make_early_inc_range(block)) {
      if (isa<AllocaInst>(instruction)) keep_name(instruction);
      instruction.setName("");
      auto* call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr) continue;
      for (unsigned index = 0; index < call->arg_size(); index++)
        call->removeParamAttr(index, Attribute::ByVal);
      const bool is_identity = is_contained(
          {Intrinsic::expect, Intrinsic::expect_with_probability, Intrinsic::threadlocal_address},
          Intrinsic::IndependentIntrinsics(call->getIntrinsicID()));
      if (is_identity) call->replaceAllUsesWith(call->getArgOperand(0));
      if (is_identity || is_empty_assembly(*call)) call->eraseFromParent();
    }
  }
}

/// The type as which `accesses` load and store `variable`, if they do nothing else with its address.
Type* plain_type(const Value& variable, ArrayRef<Instruction*> accesses) {
  Type* type = nullptr;
  for (Instruction* access : accesses) {
    if (getLoadStorePointerOperand(access) != &variable || count(access->operands(), &variable) > 1)
      return nullptr;
    if (type != nullptr && type != getLoadStoreType(access)) return nullptr;
    type = getLoadStoreType(access);
  }
  return type;
}

bool may_load_before_store(const Function& entry, const Value& variable) {
  SetVector<const BasicBlock*> reached;
  reached.insert(&entry.getEntryBlock());
  for (std::size_t next = 0; next < reached.size(); next++) {
    const BasicBlock& block = *reached[next];
    const auto first = find_if(
        block, [&](const Instruction& each) { return getLoadStorePointerOperand(&each) == &variable; });
    if (first == block.end()) {
      reached.insert(succ_begin(&block), succ_end(&block));
    } else if (isa<LoadInst>(*first)) {
      return true;
    }
  }
  return false;
}

/// The captures and globals that `entry` names, with the instructions that do. A call may use any global.
MapVector<Value*, SmallVector<Instruction*>> outside_variables(Function& entry) {
  const bool has_calls = any_of(instructions(entry), [](const Instruction& each) {
    return defined_callee(each) != nullptr || is_indirect_call(each);
  });
  MapVector<Value*, SmallVector<Instruction*>> variables;
  for (Instruction& instruction : instructions(entry))
    for (Value* operand : instruction.operands()) {
      Value* const variable = isa<ConstantExpr>(operand) ? getUnderlyingObject(operand) : operand;
      if (isa<Argument>(variable) || (isa<GlobalVariable>(variable) && !has_calls))
        variables[variable].push_back(&instruction);
    }
  return variables;
}

/// An inner loop's counter is often declared outside. Its values then come from a local copy, so that they
/// form an induction. Its loads stay, so that they can still be seen.
bool copy_scratch_variables(Function& entry) {
  bool has_changed = false;
  for (const auto& [variable, accesses] : outside_variables(entry)) {
    Type* const type = plain_type(*variable, accesses);
    if (type == nullptr || !type->isIntOrPtrTy() || may_load_before_store(entry, *variable) ||
        none_of(accesses, IsaPred<LoadInst>))
      continue;
    IRBuilder<> builder(&entry.getEntryBlock().front());
    AllocaInst* const copy = builder.CreateAlloca(type);
    for (Instruction* access : accesses) {
      builder.SetInsertPoint(access);
      if (auto* load = dyn_cast<LoadInst>(access)) {
        load->replaceAllUsesWith(builder.CreateLoad(type, copy));
        load->setVolatile(true);
      } else {
        builder.CreateStore(cast<StoreInst>(access)->getValueOperand(), copy);
      }
    }
    has_changed = true;
  }
  return has_changed;
}

/// LLVM's passes miss those that list their blocks in different orders.
void merge_equal_phis(Function& function) {
  for (BasicBlock& block : function)
    for (PHINode& phi : make_early_inc_range(block.phis())) {
      PHINode& first = *find_if(block.phis(), [&](const PHINode& other) {
        return all_of(phi.blocks(), [&](const BasicBlock* from) {
          return phi.getIncomingValueForBlock(from) == other.getIncomingValueForBlock(from);
        });
      });
      if (&first == &phi) continue;
      phi.replaceAllUsesWith(&first);
      phi.eraseFromParent();
    }
}

class Simplifier {
 public:
  explicit Simplifier(const Module& module) {
    analyses_.registerPass(
        [&] { return TargetLibraryAnalysis(TargetLibraryInfoImpl(Triple(module.getTargetTriple()))); });
    analyses_.registerPass([] {
      AAManager aliases;
      aliases.registerFunctionAnalysis<BasicAA>();
      return aliases;
    });
    add_analyses<PassInstrumentationAnalysis, TargetIRAnalysis, AssumptionAnalysis, DominatorTreeAnalysis,
                 PostDominatorTreeAnalysis, LoopAnalysis, BasicAA, MemorySSAAnalysis, LazyValueAnalysis,
                 BranchProbabilityAnalysis, BlockFrequencyAnalysis>();
  }

  void count_sites(Function& entry) {
    DenseMap<const Function*, unsigned> sites;
    for (const Function* function : functions_from(entry))
      for (const Instruction& instruction : instructions(function))
        if (const Function* callee = defined_callee(instruction)) sites[callee]++;
    for (const auto& [callee, count] : sites) notes_[callee].sites = std::max(notes_[callee].sites, count);
  }

  /// For a function that stays. An entry's one call is its lambda, which is inlined whatever it is.
  void finish(Function& function, bool is_entry) {
    if (is_entry)
      for (CallInst* call : calls_of(function)) {
        simplify(*call->getCalledFunction());
        inline_call(*call);
      }
    simplify(function);
    for (int round = 0; inline_postponed(function); round++) {
      clean(function);
      if (round < round_limit) inline_all(function);
    }
    if (is_entry && separate_compared_members(function)) clean(function);
    if (is_entry && copy_scratch_variables(function)) {
      clean(function);
      merge_equal_phis(function);
    }
    for (int round = 0; round < 3 && forward_stores(function); round++) clean(function);
    if (run(function, LowerConstantIntrinsicsPass())) clean(function);
    for (int round = 0; round < round_limit && drop_unread_locals(function); round++) clean(function);
    match_extensions(function);
  }

  /// Each round may show the sizes of the containers that lie in those of the round before.
  void remove_allocations(Function& function) {
    int round = 0;
    for (; round < round_limit; round++) {
      if (!split_chosen_containers(function) && !unroll_over_containers(function) &&
          !place_allocations(function))
        break;
      clean(function);
    }
    if (round == 0) return;
    if (forward_stores(function)) clean(function);
    match_extensions(function);
  }

 private:
  struct Notes {
    unsigned sites = 0;
    unsigned size = 0;  // once it is simplified
    bool is_started = false, is_recursive = false, is_leaf = false, is_viable = false;
  };

  void simplify(Function& function) {
    Notes& notes = notes_[&function];
    notes.is_recursive |= notes.is_started && notes.size == 0;
    if (std::exchange(notes.is_started, true)) return;
    clean(function);
    if (expand_list_extremes(function)) clean(function);
    inline_all(function);

    for (Instruction& instruction : instructions(function)) mark_catch(instruction);
    if (none_of(instructions(function), may_throw)) function.setDoesNotThrow();
    if (returning_blocks(function).empty()) function.setDoesNotReturn();
    notes.size = function.getInstructionCount();
    for (const CallInst* call : calls_of(function))
      if (call->hasMetadata(postponed)) notes.size += notes_[call->getCalledFunction()].size;
    notes.is_leaf = none_of(instructions(function), [](const Instruction& each) {
      return isa<CallInst>(each) && !isa<IntrinsicInst>(each);
    });
    notes.is_viable = isInlineViable(function).isSuccess();
  }

  void inline_all(Function& function) {
    for (int round = 0; round < round_limit; round++) {
      if (!inline_calls(function) &&
          !(any_of(instructions(function), is_indirect_call) && forward_stores(function)))
        break;
      clean(function);
    }
  }

  static bool inline_postponed(Function& function) {
    std::vector<CallInst*> calls = calls_of(function);
    bool has_changed = false;
    while (!calls.empty()) {
      CallInst* call = calls.back();
      calls.pop_back();
      if (!call->hasMetadata(postponed)) continue;
      call->setMetadata(postponed, nullptr);
      // An indirect call that has become direct may have closed a circle.
      InlineFunctionInfo inlined;
      has_changed |= call->getCalledFunction() != &function &&
                     InlineFunction(*call, inlined, false, nullptr, false).isSuccess();
      for (CallBase* each : inlined.InlinedCallSites) calls.push_back(cast<CallInst>(each));
    }
    return has_changed;
  }

  template <class... Analyses>
  void add_analyses() {
    (analyses_.registerPass([] { return Analyses(); }), ...);
  }

  template <class Pass>
  bool run(Function& function, Pass pass) {
    const PreservedAnalyses kept = pass.run(function, analyses_);
    analyses_.invalidate(function, kept);
    return !kept.areAllPreserved();
  }

  /// Sees through locals that must stay in memory. It costs too much to run on every function.
  bool forward_stores(Function& function) {
    return isa<AllocaInst>(function.getEntryBlock().front()) && run(function, EarlyCSEPass(true));
  }

  void clean(Function& function) {
    const SimplifyCFGPass simplify_flow;
    analyses_.clear(function, "");
    for (int round = 0; round < round_limit; round++) {
      rewrite_idioms(function);
      const bool has_new_values = run(function, SROAPass(SROAOptions::PreserveCFG));
      if (round > 0 && !has_new_values) break;
      run(function, EarlyCSEPass());
      if (function.size() == 1) continue;
      run(function, SCCPPass());
      run(function, simplify_flow);
      if (function.size() > 1 && run(function, JumpThreadingPass(3))) run(function, simplify_flow);
      run(function, InstSimplifyPass());
      run(function, EarlyCSEPass());
    }
    if (rewrite_idioms(function)) run(function, EarlyCSEPass());
    run(function, ADCEPass());
    if (function.size() > 1) run(function, simplify_flow);
    analyses_.clear(function, "");
  }

  static std::vector<CallInst*> calls_of(Function& function) {
    std::vector<CallInst*> calls;
    for (Instruction& instruction : instructions(function))
      if (defined_callee(instruction) != nullptr) calls.push_back(cast<CallInst>(&instruction));
    return calls;
  }

  static void mark_catch(Instruction& instruction) {
    if (instruction.getMetadata(caught) == nullptr) return;
    instruction.setMetadata(caught, nullptr);
    IRBuilder<> builder(&instruction);
    if (may_throw(instruction)) mark_unsupported(builder, "catch", builder.getVoidTy());
  }

  static bool inline_call(CallInst& call) {
    mark_catch(call);
    InlineFunctionInfo unused;
    return InlineFunction(call, unused, false, nullptr, false).isSuccess();
  }

  bool inline_calls(Function& function) {
    const std::vector<CallInst*> calls = calls_of(function);
    DenseMap<const Function*, unsigned> sites;
    for (const CallInst* call : calls) {
      simplify(*call->getCalledFunction());
      sites[call->getCalledFunction()]++;
    }
    // A callee may just have turned out never to return.
    bool has_changed = false;
    if (any_of(calls, [](const CallInst* call) {
          return call->doesNotReturn() && !isa<UnreachableInst>(call->getNextNode());
        })) {
      for (CallInst* call : calls) mark_catch(*call);
      if (removeUnreachableBlocks(function)) return true;
    }

    const auto returning = returning_blocks(function);
    std::vector<CallInst*> chosen;
    for (CallInst* call : calls) {
      const Notes& callee = notes_[call->getCalledFunction()];
      const std::size_t copies = std::max(callee.sites, sites[call->getCalledFunction()]) - 1;
      const bool is_small = callee.size <= small_size;
      // A small leaf is worth it even on the way to an error: its arguments then need no address.
      if (!call->hasMetadata(postponed) && callee.is_viable && !callee.is_recursive &&
          (is_small || callee.size * copies <= growth_limit) &&
          (returning.contains(call->getParent()) || (is_small && callee.is_leaf && !call->doesNotReturn())))
        chosen.push_back(call);
    }
    // From the last, so that splitting a long block moves each instruction once.
    for (CallInst* call : reverse(chosen))
      if (notes_[call->getCalledFunction()].size < large_size)
        has_changed |= inline_call(*call);
      else
        call->setMetadata(postponed, MDNode::get(function.getContext(), {}));
    return has_changed;
  }

  FunctionAnalysisManager analyses_;
  std::unordered_map<const Function*, Notes> notes_;
};

void add_named(Value* value, SetVector<Function*>& functions, SmallPtrSetImpl<Value*>& seen) {
  auto* constant = dyn_cast<Constant>(value);
  if (constant == nullptr || isa<ConstantData, BlockAddress>(constant) || !seen.insert(constant).second)
    return;
  auto* function = dyn_cast<Function>(constant);
  if (function == nullptr)
    for (Value* operand : constant->operands()) add_named(operand, functions, seen);
  else if (!function->isDeclaration())
    functions.insert(function);
}

void add_named(Function& user, SetVector<Function*>& functions, SmallPtrSetImpl<Value*>& seen) {
  for (Instruction& instruction : instructions(user))
    for (Value* operand : instruction.operands()) add_named(operand, functions, seen);
}

bool is_recursive(Function& function) {
  SetVector<Function*> named;
  SmallPtrSet<Value*, 32> seen;
  add_named(function, named, seen);
  for (std::size_t next = 0; next < named.size(); next++) add_named(*named[next], named, seen);
  return named.contains(&function);
}

/// Gives the functions that stay.
SetVector<Function*> simplify_from(Module& module, const std::vector<Function*>& entries, bool has_lambdas) {
  Simplifier simplifier(module);
  for (Function* entry : entries) simplifier.count_sites(*entry);
  SetVector<Function*> kept(entries.begin(), entries.end());
  SmallPtrSet<Value*, 32> seen;
  for (std::size_t next = 0; next < kept.size(); next++) {
    simplifier.finish(*kept[next], has_lambdas && next < entries.size());
    add_named(*kept[next], kept, seen);
    kept.set_union(outside_targets(*kept[next]));
  }
  return kept;
}

}  // namespace

DenseSet<const BasicBlock*> returning_blocks(const Function& function) {
  SetVector<const BasicBlock*> found;
  for (const BasicBlock& block : function)
    if (isa<ReturnInst>(block.getTerminator())) found.insert(&block);
  for (std::size_t next = 0; next < found.size(); next++)
    found.insert(pred_begin(found[next]), pred_end(found[next]));
  return {found.begin(), found.end()};
}

SetVector<Function*> functions_from(Function& entry) {
  SetVector<Function*> functions;
  SmallPtrSet<Value*, 32> seen;
  functions.insert(&entry);
  for (std::size_t next = 0; next < functions.size(); next++) add_named(*functions[next], functions, seen);
  return functions;
}

void prepare_calls(Module& module) {
  for (Function& function : module) prepare(function);
  module.getContext().setDiscardValueNames(true);
  tag_virtual_calls(module);
}

void simplify(Module& module, const std::vector<Function*>& entries) {
  drop_shared_counts(module, entries);
  // Inlining alone makes most calls direct, so only the rest become choices.
  SetVector<Function*> kept = simplify_from(module, entries, true);
  if (expand_indirect_calls(kept)) kept = simplify_from(module, entries, false);
  for (Function* function : kept) skip_vtables(*function);
  // A recursive function would have those locals at every depth.
  Simplifier simplifier(module);
  for (Function* function : kept)
    if (any_of(instructions(function), is_release) && !is_recursive(*function))
      simplifier.remove_allocations(*function);
  for (Function& function : module)
    if (!kept.contains(&function) && !function.isDeclaration()) function.deleteBody();
}

}  // namespace gpupp::reader
