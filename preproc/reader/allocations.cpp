// Turns allocations of a constant size into locals, which can then become registers.
//
// A container is often sized on its first use, inside a loop, so that plain propagation sees its pointers as
// either null or set. Here a block of code has one state for each set of allocations that may be held in it
// and each setting of the loops' flags, and constants are joined only within a state. A block has few states,
// and each only loses knowledge, so the search ends. No code is copied for it: an operand is replaced where
// all states agree on it.
#include "allocations.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SmallBitVector.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include <set>

namespace gpupp::reader {
namespace {

using namespace llvm;

constexpr std::uint64_t most_bytes = 8192;  // in all the locals that stand for allocations
constexpr std::size_t most_states = 24;     // of one block
constexpr std::size_t most_states_for_flags = 12;
constexpr std::int64_t most_steps = 10'000'000;

/// A kind of metadata on those locals.
constexpr const char* was_allocated = "gpupp.allocated";

StringRef external_name(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  const Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && callee->isDeclaration() && call->arg_size() > 0 ? callee->getName() : "";
}

bool is_allocation(const Value& value) {
  return is_contained({"_Znwm", "_Znam", "malloc"}, external_name(value));
}

bool is_difference(const User* user) {
  const auto* operation = dyn_cast<BinaryOperator>(user);
  return operation != nullptr && operation->getOpcode() == Instruction::Sub &&
         all_of(operation->operands(), [](const Value* operand) { return isa<PtrToIntInst>(operand); });
}

constexpr int no_site = -1;

/// A constant, or an address in the latest block from a site of allocation, or neither.
struct Known {
  Constant* constant = nullptr;
  int site = no_site;
  std::optional<std::int64_t> offset = {};

  bool operator==(const Known&) const = default;
  [[nodiscard]] bool is_nothing() const { return constant == nullptr && site == no_site; }
  [[nodiscard]] bool is_null() const { return constant != nullptr && constant->isNullValue(); }

  [[nodiscard]] Known joined(const Known& other) const {
    return *this == other ? other : Known{.site = site == other.site ? site : no_site};
  }
};

struct State {
  explicit State(SmallBitVector sites) : held(std::move(sites)) {}

  SmallBitVector held;  ///< the sites whose blocks may not have been freed
  DenseMap<const Value*, Known> values;
  bool is_due = true;

  Known operator[](Value* value) const {
    auto* constant = dyn_cast<Constant>(value);
    if (constant == nullptr) return values.lookup(value);
    return {isa<ConstantInt, ConstantFP, ConstantPointerNull>(constant) ? constant : nullptr};
  }

  void set(const Value* value, const Known& known) {
    if (known.is_nothing())
      values.erase(value);
    else
      values[value] = known;
  }

  void join(const State& other) {
    is_due |= other.held.test(held);
    held |= other.held;
    for (auto& [value, known] : make_early_inc_range(values)) {
      const Known both = known.joined(other.values.lookup(value));
      is_due |= both != known;
      set(value, both);
    }
  }
};

Known known_difference(const Known& left, const Known& right, Type* type) {
  if (left.site != right.site || !left.offset || !right.offset) return {};
  return {ConstantInt::getSigned(type, *left.offset - *right.offset)};
}

Known known_comparison(const ICmpInst& comparison, const Known& left, const Known& right) {
  if (comparison.isEquality() && (left.is_null() || right.is_null()))
    return {ConstantInt::getBool(comparison.getType(), comparison.getPredicate() == CmpInst::ICMP_NE)};
  if (left.site != right.site || !left.offset || !right.offset) return {};
  return {ConstantInt::getBool(
      comparison.getType(),
      ICmpInst::compare(APInt(64, *left.offset), APInt(64, *right.offset), comparison.getSignedPredicate()))};
}

Known known_step(const GEPOperator& step, const State& state, const DataLayout& layout) {
  const Known start = state[step.getOperand(0)];
  MapVector<Value*, APInt> strides;
  APInt bytes(64, 0);
  if (!start.offset || !step.collectOffset(layout, 64, strides, bytes)) return {.site = start.site};
  for (const auto& [index, stride] : strides) {
    const auto* count = dyn_cast_or_null<ConstantInt>(state[index].constant);
    if (count == nullptr) return {.site = start.site};
    bytes += count->getValue().sextOrTrunc(64) * stride;
  }
  bytes += *start.offset;
  if (!bytes.isSignedIntN(32)) return {.site = start.site};
  return {.site = start.site, .offset = bytes.getSExtValue()};
}

Known known_result(Instruction& instruction, const State& state) {
  if (instruction.getNumOperands() == 0 || instruction.mayReadOrWriteMemory() || instruction.isTerminator() ||
      instruction.getType()->isVectorTy())
    return {};
  const auto operand = [&](unsigned number) { return state[instruction.getOperand(number)]; };
  if (isa<SelectInst>(instruction))
    return operand(0).constant != nullptr ? operand(operand(0).is_null() ? 2 : 1)
                                          : operand(1).joined(operand(2));
  if (any_of(instruction.operands(), [&](Value* each) { return state[each].site != no_site; })) {
    if (const auto* step = dyn_cast<GEPOperator>(&instruction))
      return known_step(*step, state, instruction.getDataLayout());
    if (const auto* comparison = dyn_cast<ICmpInst>(&instruction))
      return known_comparison(*comparison, operand(0), operand(1));
    if (isa<PtrToIntInst>(instruction) && instruction.getType()->isIntegerTy(64)) return operand(0);
    return is_difference(&instruction) ? known_difference(operand(0), operand(1), instruction.getType())
                                       : Known{};
  }
  SmallVector<Value*> operands(instruction.operands());
  bool is_new = false;
  for (Value*& each : operands)
    if (Constant* constant = state.values.lookup(each).constant) {
      each = constant;
      is_new = true;
    }
  const SimplifyQuery query = SimplifyQuery(instruction.getDataLayout()).getWithoutUndef();
  Value* result = is_new ? simplifyInstructionWithOperands(&instruction, operands, query) : nullptr;
  return result != nullptr ? state[result] : Known{};
}

bool may_take(const Instruction& end, const BasicBlock* next, const State& state) {
  if (end.getNumSuccessors() < 2 || !isa<BranchInst, SwitchInst>(end)) return true;
  const auto* choice = dyn_cast_or_null<ConstantInt>(state[end.getOperand(0)].constant);
  if (choice == nullptr) return true;
  if (const auto* cases = dyn_cast<SwitchInst>(&end))
    return cases->findCaseValue(choice)->getCaseSuccessor() == next;
  return end.getSuccessor(choice->isZero() ? 1 : 0) == next;
}

/// A bool that a loop carries, and that is only set to constants or toggled, as `is_sized` would be.
bool is_flag(const PHINode& phi, const DominatorTree& dominators) {
  if (!phi.getType()->isIntegerTy() || phi.getType()->getIntegerBitWidth() > 8 ||
      none_of(phi.blocks(),
              [&](const BasicBlock* from) { return dominators.dominates(phi.getParent(), from); }))
    return false;
  SetVector<const Value*> sources;
  sources.insert(&phi);
  for (std::size_t next = 0; next < sources.size(); next++) {
    if (isa<Constant>(sources[next])) continue;
    const auto* source = dyn_cast<Instruction>(sources[next]);
    if (source == nullptr || !(isa<PHINode, CastInst>(source) || source->isBitwiseLogicOp())) return false;
    sources.insert(source->op_begin(), source->op_end());
  }
  return true;
}

class Allocations {
 public:
  explicit Allocations(Function& function) : function_(function), dominators_(function) {
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      states_.insert({block, {}});
      for (PHINode& phi : block->phis())
        if (is_flag(phi, dominators_)) flags_.push_back(&phi);
      for (Instruction& instruction : *block)
        if (is_allocation(instruction)) {
          numbers_[&instruction] = static_cast<int>(sites_.size());
          sites_.push_back({&instruction});
        }
    }
  }

  bool place() {
    if (sites_.empty() || !settle()) return false;
    for_each_use([&](Use& use, const State& state) {
      if (!numbers_.contains(use.getUser()) || use.getOperandNo() != 0) return;
      Site& site = sites_[numbers_[use.getUser()]];
      site.size = site.size.value_or(state[use]).joined(state[use]);
      site.beside |= state.held;
    });
    choose_locals();
    MapVector<Use*, Known> agreed;
    SmallPtrSet<User*, 8> real_releases;
    for_each_use([&](Use& use, const State& state) {
      Known known = state[use];
      if (known.site != no_site) known.site = sites_[known.site].local_of;
      if (is_release(*use.getUser()) && use.getOperandNo() == 0 && !known.is_null() && known.site == no_site)
        real_releases.insert(use.getUser());
      Known& all = agreed.insert({&use, known}).first->second;
      all = all.joined(known);
    });
    bool has_changed = false;
    for (const auto& [use, known] : agreed) has_changed |= replace(*use, known);
    return replace_sites(real_releases) || has_changed;
  }

 private:
  struct Site {
    Instruction* call;
    bool is_ignored = false;  ///< its size is unknown, or it may run while its last block is held
    std::optional<Known> size = {};
    SmallBitVector beside = {};  ///< what may be held when it runs
    Addresses addresses = {};
    int local_of = no_site;  ///< the first site of those that share its local
    AllocaInst* local = nullptr;
  };

  void step(Instruction& instruction, State& state) {
    if (const auto found = numbers_.find(&instruction); found != numbers_.end()) {
      const int site = found->second;
      if (sites_[site].is_ignored) return;
      if (state.held[site] || state[instruction.getOperand(0)].constant == nullptr) {
        newly_ignored_.insert(site);
        state.set(&instruction, {});
        return;
      }
      state.held.set(site);
      state.set(&instruction, {.site = site, .offset = 0});
    } else if (is_release(instruction)) {
      if (const int site = state[instruction.getOperand(0)].site; site != no_site) state.held.reset(site);
    } else {
      state.set(&instruction, known_result(instruction, state));
    }
  }

  void enter(BasicBlock* next, const BasicBlock* from, const State& state) {
    State entry(state.held);
    for (const auto& [value, known] : state.values)
      if (const BasicBlock* home = cast<Instruction>(value)->getParent();
          dominators_.properlyDominates(home, next) &&
          (home != from || cast<Instruction>(value)->isUsedOutsideOfBlock(home)))
        entry.values[value] = known;
    for (const PHINode& phi : next->phis()) entry.set(&phi, state[phi.getIncomingValueForBlock(from)]);
    steps_ += state.values.size();
    std::vector<State>& states = states_[next];
    const auto like = find_if(states, [&](const State& each) {
      return each.held == entry.held &&
             all_of(flags_, [&](Value* flag) { return each[flag] == entry[flag]; });
    });
    const auto near = find_if(reverse(states), [&](const State& each) { return each.held == entry.held; });
    if (like != states.end())
      like->join(entry);
    else if (near != states.rend() && states.size() >= most_states_for_flags)
      near->join(entry);
    else if (states.size() < most_states)
      states.push_back(std::move(entry));
    else
      states.back().join(entry);
  }

  /// Runs each state that is due through its block. False if there was none.
  bool sweep() {
    bool has_run = false;
    for (auto& [block, states] : states_)
      for (std::size_t number = 0; number < states.size() && steps_ < most_steps; number++) {
        if (!std::exchange(states[number].is_due, false)) continue;
        has_run = true;
        State state = states[number];
        for (Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->end()))
          step(instruction, state);
        steps_ += static_cast<std::int64_t>(block->size());
        for (BasicBlock* next : successors(block))
          if (may_take(*block->getTerminator(), next, state)) enter(next, block, state);
      }
    return has_run;
  }

  /// False if it takes too long.
  bool settle() {
    do {
      for (const int site : std::exchange(newly_ignored_, {})) sites_[site].is_ignored = true;
      for (auto& [block, states] : states_) states.clear();
      states_.front().second.emplace_back(SmallBitVector(sites_.size()));
      while (sweep() && newly_ignored_.empty()) {
      }
    } while (!newly_ignored_.empty());
    return steps_ < most_steps;
  }

  /// Each operand that is reached, with each state that it is read in.
  void for_each_use(function_ref<void(Use&, const State&)> visit) {
    for (const auto& [block, states] : states_)
      for (State state : states) {
        for (Instruction& instruction : make_range(block->getFirstNonPHIIt(), block->end())) {
          for (Use& use : instruction.operands()) visit(use, state);
          step(instruction, state);
        }
        for (BasicBlock* next : successors(block))
          if (count(successors(block), next) == 1 && may_take(*block->getTerminator(), next, state))
            for (PHINode& phi : next->phis()) visit(phi.getOperandUse(phi.getBasicBlockIndex(block)), state);
      }
  }

  /// Sites that feed the same pointer, and never hold blocks at once, can use the same local.
  [[nodiscard]] bool can_share(int number, int first) const {
    const Site& site = sites_[number];
    bool meets = false;
    for (int other = first; other < number; other++) {
      if (sites_[other].local_of != first) continue;
      if (site.beside[other] || sites_[other].beside[number]) return false;
      meets |= any_of(site.addresses, [&](Value* each) { return sites_[other].addresses.contains(each); });
    }
    return meets && site.size == sites_[first].size;
  }

  void choose_locals() {
    std::uint64_t bytes = 0;
    for (const Instruction& instruction : function_.getEntryBlock())
      if (instruction.hasMetadata(was_allocated))
        bytes += *cast<AllocaInst>(instruction).getAllocationSize(function_.getDataLayout());
    for (int number = 0; number < std::ssize(sites_); number++) {
      Site& site = sites_[number];
      const auto* size = dyn_cast_or_null<ConstantInt>(site.size.value_or(Known{}).constant);
      if (site.is_ignored || size == nullptr || size->isZero()) continue;
      site.addresses = addresses_in(*site.call);
      if (site.addresses.empty()) continue;
      for (int first = 0; first < number && site.local_of == no_site; first++)
        if (can_share(number, first)) site.local_of = first;
      if (site.local_of != no_site || size->getValue().ugt(most_bytes - bytes)) continue;
      bytes += size->getZExtValue();
      IRBuilder<> builder(&function_.getEntryBlock().front());
      site.local = builder.CreateAlloca(ArrayType::get(builder.getInt8Ty(), size->getZExtValue()));
      site.local->setAlignment(Align(16));
      site.local->setMetadata(was_allocated, MDNode::get(function_.getContext(), {}));
      site.local_of = number;
    }
  }

  bool replace(Use& use, const Known& known) {
    if (!isa<Instruction>(use)) return false;
    if (known.constant != nullptr) {
      use.set(known.constant);
      return true;
    }
    if (known.site == no_site || !known.offset || !use->getType()->isPointerTy()) return false;
    AllocaInst* local = sites_[known.site].local;
    IRBuilder<> builder(&*function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    use.set(builder.CreateConstGEP1_64(builder.getInt8Ty(), local, *known.offset));
    return true;
  }

  /// A release that may also get a block from the heap stays, and passes over the locals.
  bool replace_sites(const SmallPtrSetImpl<User*>& real_releases) {
    bool has_changed = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function_))) {
      if (!is_release(instruction)) continue;
      if (!real_releases.contains(&instruction)) {
        instruction.eraseFromParent();
        has_changed = true;
        continue;
      }
      Value* const pointer = instruction.getOperand(0);
      IRBuilder<> builder(&instruction);
      for (const Site& site : sites_)
        if (site.local_of != no_site && site.addresses.contains(pointer))
          instruction.setOperand(
              0, builder.CreateSelect(builder.CreateICmpEQ(pointer, sites_[site.local_of].local),
                                      Constant::getNullValue(pointer->getType()), instruction.getOperand(0)));
    }
    for (const Site& site : sites_)
      if (site.local_of != no_site) {
        site.call->replaceAllUsesWith(sites_[site.local_of].local);
        site.call->eraseFromParent();
        has_changed = true;
      }
    return has_changed;
  }

  Function& function_;
  DominatorTree dominators_;
  std::vector<Site> sites_;
  std::vector<Value*> flags_;
  DenseMap<const Value*, int> numbers_;
  MapVector<BasicBlock*, std::vector<State>> states_;  ///< at the start of each block, in reverse post-order
  std::set<int> newly_ignored_;
  std::int64_t steps_ = 0;
};

}  // namespace

bool is_release(const Value& value) {
  return is_contained({"_ZdlPv", "_ZdlPvm", "_ZdaPv", "_ZdaPvm", "free"}, external_name(value));
}

Addresses addresses_in(Value& object) {
  Addresses found;
  found.insert(&object);
  for (std::size_t next = 0; next < found.size(); next++)
    for (const Use& use : found[next]->uses()) {
      User* user = use.getUser();
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user))
        found.insert(user);
      else if (!isa<LoadInst, ICmpInst, MemIntrinsic>(user) && !is_release(*user) &&
               !(isa<StoreInst>(user) && use.getOperandNo() == StoreInst::getPointerOperandIndex()) &&
               !(isa<PtrToIntInst>(user) && all_of(user->users(), is_difference)))
        return {};
    }
  return found;
}

bool place_allocations(Function& function) {
  return any_of(instructions(function), is_allocation) && Allocations(function).place();
}

}  // namespace gpupp::reader
