#include "dispatch.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/TypeMetadataUtils.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

#include "markers.h"
#include "phases.h"

namespace gpupp::reader {
namespace {

using namespace llvm;

constexpr const char* virtual_call = "gpupp.virtual";  // metadata: the static class, and the slot's offset
constexpr int subobject_shift = 20;
constexpr int function_bytes = 32;  // of a std::function

/// Where a vtable pointer may point.
struct AddressPoint {
  GlobalVariable* table;
  std::uint64_t offset;
  std::uint64_t code;
};

using Choices = MapVector<Function*, std::vector<AddressPoint>>;
using Named = SetVector<GlobalValue*>;

std::vector<CallInst*> indirect_calls(Function& function) {
  std::vector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && call->isIndirectCall())
      calls.push_back(call);
  return calls;
}

std::uint64_t number_in(const MDNode& node, unsigned index) {
  return mdconst::extract<ConstantInt>(node.getOperand(index))->getZExtValue();
}

/// Functions in vtables do not count.
void add_addresses(Value* value, Named& named) {
  auto* constant = dyn_cast<Constant>(value);
  if (constant == nullptr || isa<ConstantData, BlockAddress>(constant)) return;
  if (auto* global = dyn_cast<GlobalValue>(constant);
      global != nullptr &&
      (!named.insert(global) || isa<Function>(global) || global->getName().starts_with("_ZTV")))
    return;
  for (Value* operand : constant->operands()) add_addresses(operand, named);
}

Named addresses_in(const SetVector<Function*>& functions) {
  Named named;
  for (Function* function : functions)
    for (Instruction& instruction : instructions(function))
      for (const Use& operand : instruction.operands())
        if (!isa<CallInst>(instruction) || !cast<CallInst>(instruction).isCallee(&operand))
          add_addresses(operand, named);
  return named;
}

std::uint64_t subobject_offset(GlobalVariable& table, std::uint64_t point) {
  const auto* to_top = dyn_cast_or_null<ConstantExpr>(
      getPointerAtOffset(table.getInitializer(), point - 16, *table.getParent()));
  return to_top != nullptr ? -cast<ConstantInt>(to_top->getOperand(0))->getSExtValue() : 0;
}

Choices overriders(CallInst& call, const MDNode& tag, const Named& named) {
  Choices choices;
  Module& module = *call.getModule();
  std::uint64_t unnumbered = 1 << subobject_shift;
  for (GlobalVariable& table : module.globals()) {
    if (!table.hasInitializer() || !(table.hasAttribute(class_number) || named.contains(&table))) continue;
    SmallVector<MDNode*> types;
    table.getMetadata(LLVMContext::MD_type, types);
    for (const MDNode* type : types) {
      if (type->getOperand(1) != tag.getOperand(0)) continue;
      const std::uint64_t point = number_in(*type, 0);
      auto* target = dyn_cast_or_null<Function>(
          getPointerAtOffset(table.getInitializer(), point + number_in(tag, 1), module));
      if (target == nullptr || target->isDeclaration() || target->getFunctionType() != call.getFunctionType())
        continue;
      std::uint64_t number = 0;
      if (table.getAttribute(class_number).getValueAsString().getAsInteger(10, number)) number = --unnumbered;
      choices[target].push_back(
          {&table, point, number + (subobject_offset(table, point) << subobject_shift)});
    }
  }
  return choices;
}

Choices choices_of(CallInst& call, const Named& named) {
  if (const MDNode* tag = call.getMetadata(virtual_call)) return overriders(call, *tag, named);
  Choices choices;
  for (Function& target : *call.getModule())
    if (target.getFunctionType() == call.getFunctionType() &&
        (named.contains(&target) || (target.hasFnAttribute(is_addressed) &&
                                     (!target.isDeclaration() || target.hasFnAttribute(is_library)))))
      choices[&target];
  return choices;
}

/// A function without effects, of which the rules know.
CallInst* call_marker(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  std::vector<Type*> types;
  for (const Value* argument : arguments) types.push_back(argument->getType());
  auto* marker = cast<Function>(builder.GetInsertBlock()
                                    ->getModule()
                                    ->getOrInsertFunction((name + "." + Twine(types.size())).str(),
                                                          FunctionType::get(result, types, false))
                                    .getCallee());
  marker->addFnAttr(source_name, name);
  marker->setDoesNotThrow();
  if (!result->isVoidTy()) {
    marker->setDoesNotAccessMemory();
    marker->setWillReturn();
  }
  return builder.CreateCall(marker, arguments);
}

Use& object_of(CallInst& call) { return call.getArgOperandUse(call.hasStructRetAttr() ? 1 : 0); }

/// An object from outside has its code in place of the vtable pointer. One that is made here has the pointer.
Value* class_code(IRBuilder<>& builder, CallInst& call, const Choices& choices, const Named& named) {
  Value* pointer = builder.CreateAlignedLoad(builder.getPtrTy(), object_of(call), Align(8));
  Value* code = call_marker(builder, "gpupp.class", builder.getInt64Ty(), pointer);
  for (const auto& [target, points] : choices)
    for (const AddressPoint& point : points)
      if (named.contains(point.table)) {
        Value* address = builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), point.table, point.offset);
        code =
            builder.CreateSelect(builder.CreateICmpEQ(pointer, address), builder.getInt64(point.code), code);
      }
  return code;
}

/// A std::function passes its own storage to the handlers that it holds. No other one gets to this handler.
void mark_holder(IRBuilder<>& builder, CallInst& direct, Value& pointer, Function& handler) {
  auto* load = dyn_cast<LoadInst>(&pointer);
  if (load == nullptr || !handler.getName().starts_with("_ZNSt17_Function_handler")) return;
  const DataLayout& layout = handler.getDataLayout();
  std::int64_t slot = 0;
  const Value* holder = GetPointerBaseWithConstantOffset(load->getPointerOperand(), slot, layout);
  for (Use& argument : direct.args())
    if (std::int64_t storage = 0; argument->getType()->isPointerTy() &&
                                  GetPointerBaseWithConstantOffset(argument, storage, layout) == holder &&
                                  slot > storage && slot - storage < function_bytes)
      argument.set(call_marker(builder, "gpupp.holder", builder.getPtrTy(),
                               {argument, builder.getInt64(slot - storage), &handler}));
}

/// As in `if (hook) hook(x)`, which the program may never set.
bool is_optional(const CallInst& call) {
  return !call.hasMetadata(virtual_call) && any_of(call.getCalledOperand()->users(), [](const User* user) {
    return isa<ICmpInst>(user) && isa<ConstantPointerNull>(user->getOperand(1));
  });
}

void expand_call(CallInst& call, const Choices& choices, const Named& named) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  const auto new_block = [&] { return BasicBlock::Create(call.getContext(), "", after->getParent(), after); };
  IRBuilder<> builder(before);
  builder.SetCurrentDebugLocation(call.getDebugLoc());
  const bool is_virtual = call.hasMetadata(virtual_call);
  BasicBlock* unseen = choices.empty() ? before : new_block();
  SwitchInst* choice =
      is_virtual ? builder.CreateSwitch(class_code(builder, call, choices, named), unseen) : nullptr;
  PHINode* result =
      call.getType()->isVoidTy() ? nullptr : PHINode::Create(call.getType(), 0, "", after->begin());

  for (const auto& [target, points] : choices) {
    BasicBlock* arm = new_block();
    std::vector<Value*> arguments;
    if (is_virtual) {
      arguments.push_back(object_of(call));
      for (const AddressPoint& point : points) {
        arguments.push_back(builder.getInt64(point.code));
        choice->addCase(builder.getInt64(point.code), arm);
      }
    } else {
      builder.SetInsertPoint(before);
      before = target == choices.back().first ? unseen : new_block();
      builder.CreateCondBr(builder.CreateICmpEQ(call.getCalledOperand(), target), arm, before);
    }
    builder.SetInsertPoint(arm);
    auto* direct = cast<CallInst>(call.clone());
    direct->setCalledFunction(target);
    direct->setMetadata(virtual_call, nullptr);
    if (is_virtual) object_of(*direct).set(call_marker(builder, "gpupp.view", builder.getPtrTy(), arguments));
    if (!is_virtual) mark_holder(builder, *direct, *call.getCalledOperand(), *target);
    builder.Insert(direct);
    builder.CreateBr(after);
    if (result != nullptr) result->addIncoming(direct, arm);
  }

  builder.SetInsertPoint(unseen);
  call_marker(builder, is_virtual ? "gpupp.unseen_class" : "gpupp.unseen_function", builder.getVoidTy(), {})
      ->setDoesNotReturn();
  builder.CreateUnreachable();
  if (result != nullptr) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

bool is_named(const Function& function, StringRef owner, ArrayRef<StringRef> members) {
  return function.getName().starts_with(owner) &&
         any_of(members, [&](StringRef member) { return function.getName().contains(member); });
}

bool makes_shared_objects(const std::vector<Function*>& entries) {
  return any_of(functions_and_targets(entries),
                [](const Function* each) { return is_named(*each, "_ZNSt16_Sp_counted_base", {"EC2Ev"}); });
}

}  // namespace

void tag_virtual_calls(Module& module) {
  for (const Intrinsic::ID id : {Intrinsic::type_test, Intrinsic::public_type_test}) {
    Function* tester = module.getFunction(Intrinsic::getName(id));
    while (tester != nullptr && !tester->use_empty()) {
      auto* test = cast<CallInst>(tester->user_back());
      SmallVector<DevirtCallSite> sites;
      SmallVector<CallInst*> assumptions;
      DominatorTree dominators(*test->getFunction());
      findDevirtualizableCallsForTypeTest(sites, assumptions, test, dominators);
      for (const DevirtCallSite& site : sites) {
        Constant* offset = ConstantInt::get(Type::getInt64Ty(module.getContext()), site.Offset);
        site.CB.setMetadata(
            virtual_call,
            MDNode::get(module.getContext(), {cast<MetadataAsValue>(test->getArgOperand(1))->getMetadata(),
                                              ConstantAsMetadata::get(offset)}));
      }
      for (CallInst* assumption : assumptions) assumption->eraseFromParent();
      test->replaceAllUsesWith(ConstantInt::getTrue(module.getContext()));
      test->eraseFromParent();
    }
  }
}

void assume_plain_member_pointers(Module& module) {
  std::vector<BranchInst*> choices;
  for (Function& function : module)
    for (BasicBlock& block : function)
      if (block.getName().starts_with("memptr.virtual"))
        choices.push_back(cast<BranchInst>(block.getSinglePredecessor()->getTerminator()));
  for (BranchInst* choice : choices) {
    IRBuilder<> builder(choice);
    for (Instruction& instruction : *choice->getParent())
      if (auto* step = dyn_cast<GetElementPtrInst>(&instruction);
          step != nullptr && step->getNumIndices() == 1 &&
          step->getOperand(1)->getName().starts_with("memptr.adj")) {
        choice->setCondition(
            builder.CreateOr(choice->getCondition(), builder.CreateIsNotNull(step->getOperand(1))));
        step->setOperand(1, builder.getInt64(0));
      }
    builder.SetInsertPoint(&choice->getSuccessor(0)->front());
    call_marker(builder, "gpupp.unseen_function", builder.getVoidTy(), {})->setDoesNotReturn();
    changeToUnreachable(&*builder.GetInsertPoint());
  }
}

std::vector<Function*> outside_targets(Function& caller) {
  std::vector<Function*> targets;
  for (CallInst* call : indirect_calls(caller))
    for (const auto& [target, points] : choices_of(*call, {}))
      if (!target->isDeclaration()) targets.push_back(target);
  return targets;
}

SetVector<Function*> functions_and_targets(const std::vector<Function*>& entries) {
  SetVector<Function*> reached(entries.begin(), entries.end());
  SetVector<Function*> starts = reached;
  for (std::size_t start = 0, next = 0; start < starts.size(); start++)
    for (reached.set_union(functions_from(*starts[start])); next < reached.size(); next++)
      starts.set_union(outside_targets(*reached[next]));
  return reached;
}

bool expand_indirect_calls(const SetVector<Function*>& functions) {
  std::vector<CallInst*> calls;
  for (Function* function : functions) append_range(calls, indirect_calls(*function));
  if (calls.empty()) return false;
  const Named named = addresses_in(functions);
  bool has_changed = false;
  for (CallInst* call : calls)
    if (const Choices choices = choices_of(*call, named); !choices.empty() || is_optional(*call)) {
      expand_call(*call, choices, named);
      has_changed = true;
    }
  return has_changed;
}

void skip_vtables(Function& function) {
  for (CallInst* call : indirect_calls(function))
    if (auto* slot = dyn_cast<LoadInst>(call->getCalledOperand()); slot && call->hasMetadata(virtual_call)) {
      call->setCalledOperand(getUnderlyingObject(slot->getPointerOperand()));
      RecursivelyDeleteTriviallyDeadInstructions(slot);
    }
}

void drop_shared_counts(Module& module, const std::vector<Function*>& entries) {
  std::vector<Function*> counters, observers;
  for (Function& function : module) {
    if (is_named(function, "_ZNSt16_Sp_counted_base", {"15_M_add_ref_copy", "10_M_release"}))
      counters.push_back(&function);
    if (is_named(function, "_ZNKSt14__shared_count", {"_M_get_use_count"}) ||
        is_named(function, "_ZNKSt12__weak_count", {"_M_get_use_count"}) ||
        is_named(function, "_ZNSt14__shared_count", {"C2ERKSt12__weak_count"}))
      observers.push_back(&function);
  }
  if (!counters.empty() && makes_shared_objects(entries)) counters.clear();
  for (Function* function : concat<Function*>(counters, observers)) {
    function->deleteBody();
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    if (is_contained(observers, function)) mark_unsupported(builder, "shared count", builder.getVoidTy());
    Type* type = function->getReturnType();
    builder.CreateRet(type->isVoidTy() ? nullptr : ConstantInt::get(type, 1));
  }
}

}  // namespace gpupp::reader
