#include "code_facts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "flow.h"
#include "markers.h"
#include "phases.h"

namespace gpupp::reader {
namespace {

using namespace llvm;

Term unsupported(StringRef text) { return term("unsupported", atom(text)); }

Term type_term(const Type* type);

Terms part_types(const Type* type) {
  Terms parts;
  for (const Type* part : type->subtypes()) parts.push_back(type_term(part));
  return type->isStructTy() || type->isVoidTy() ? parts : Terms{type_term(type)};
}

Term type_term(const Type* type) {
  if (type->isIntegerTy() && type->getIntegerBitWidth() <= 64)
    return "i" + std::to_string(type->getIntegerBitWidth());
  if (type->isPointerTy()) return "ptr";
  if (type->isFloatTy()) return "f32";
  if (type->isDoubleTy()) return "f64";
  if (type->isVoidTy()) return "void";
  if (type->isStructTy()) return list(part_types(type));
  if (type->isIntegerTy()) return unsupported("an integer of more than 128 bits");
  if (type->is16bitFPTy()) return unsupported("a 16-bit floating-point type");
  return unsupported(type->isFloatingPointTy() ? "long double" : "a processor's special type");
}

StringRef without_template_arguments(StringRef name) {
  int depth = 0;
  for (std::size_t end = name.size(); name.ends_with(">") && end-- > 0;) {
    depth += name[end] == '>' ? 1 : name[end] == '<' ? -1 : 0;
    if (depth == 0) return name.take_front(end) == "operator" ? name : name.take_front(end).rtrim();
  }
  return name;
}

Term external(const Function& callee, bool returns) {
  std::string name = callee.getFnAttribute(source_name).getValueAsString().str();
  if (name.empty()) name = demangle(callee.getName());
  return term("external", atom(name), returns ? "returns" : "never");
}

class CodeWriter {
 public:
  CodeWriter(Function& entry, const CodeSource& source)
      : entry_(entry), layout_(entry.getDataLayout()), source_(source) {}

  Term code() {
    Terms functions, globals;
    for (Function* each : functions_from(entry_)) functions.push_back(function(*each));
    for (std::size_t next = 0; next < globals_.size(); next++) globals.push_back(global(*globals_[next]));
    for (const GlobalVariable* each : globals_)
      if (each->hasInitializer() && source_.is_declared(each->getName()))
        globals.push_back(term("constant", source_.variable(each->getName())));
    return term("code", list(functions), list(globals),
                term("positions", positions_.empty() ? "none" : joined(positions_)), list(source_.remarks()),
                value_count_);
  }

 private:
  std::size_t position(const DILocation* place) {
    if (place == nullptr) return 0;
    // Where LLVM merged two places, the call around them is the nearest that is known.
    if (place->getLine() == 0) return position(place->getInlinedAt());
    if (const std::size_t known = places_.lookup(place)) return known;
    const std::size_t caller = position(place->getInlinedAt());
    Term text = term("at", atom(place->getFilename()), place->getLine(), place->getColumn(),
                     atom(without_template_arguments(place->getScope()->getSubprogram()->getName())), caller,
                     source_.is_system(place->getFilename()) ? "system" : "user");
    positions_.push_back(std::move(text));
    return places_[place] = positions_.size();
  }

  Term operand(const Value* value) {
    if (const auto known = operands_.find(value); known != operands_.end()) return known->second;
    const Type* type = value->getType();
    if (const auto* integer = dyn_cast<ConstantInt>(value))
      return term("int", type_term(type), toString(integer->getValue(), 10, !type->isIntegerTy(1)));
    if (const auto* real = dyn_cast<ConstantFP>(value))
      return term("real", type_term(type), toString(real->getValue().bitcastToAPInt(), 10, false));
    if (isa<ConstantPointerNull>(value)) return "null";
    if (isa<Function>(value)) return term("function", atom(value->getName()));
    if (const auto* variable = dyn_cast<GlobalVariable>(value)) {
      globals_.insert(variable);
      return term("global", atom(value->getName()));
    }
    return term("undefined", type_term(type));
  }

  Term typed(const Value* value) { return type_term(value->getType()) + "-" + operand(value); }

  void write_bytes(const Constant* constant, std::uint64_t offset, std::vector<std::uint8_t>& bytes,
                   Terms& relocations) {
    Type* type = constant->getType();
    if (constant->isNullValue() || isa<UndefValue>(constant)) return;
    if (const auto* data = dyn_cast<ConstantDataSequential>(constant)) {
      copy(data->getRawDataValues(), bytes.begin() + offset);
    } else if (isa<ConstantInt, ConstantFP>(constant)) {
      const auto* real = dyn_cast<ConstantFP>(constant);
      StoreIntToMemory(real != nullptr ? real->getValue().bitcastToAPInt() : constant->getUniqueInteger(),
                       &bytes[offset], layout_.getTypeStoreSize(type));
    } else if (isa<ConstantAggregate>(constant)) {
      auto* record = dyn_cast<StructType>(type);
      for (const Use& part : constant->operands())
        write_bytes(cast<Constant>(part),
                    offset + (record != nullptr
                                  ? layout_.getStructLayout(record)->getElementOffset(part.getOperandNo())
                                  : layout_.getTypeAllocSize(part->getType()) * part.getOperandNo()),
                    bytes, relocations);
    } else if (const auto* conversion = dyn_cast<ConstantExpr>(constant);
               conversion && conversion->isCast()) {
      write_bytes(conversion->getOperand(0), offset, bytes, relocations);
    } else if (type->isPointerTy()) {
      APInt addend(64, 0);
      const Value* target = constant->stripAndAccumulateConstantOffsets(layout_, addend, true);
      relocations.push_back(term("relocation", offset, operand(target), addend.getSExtValue()));
    }
  }

  Term global(const GlobalVariable& variable) {
    if (!variable.hasInitializer()) return source_.variable(variable.getName());
    std::vector<std::uint8_t> bytes(layout_.getTypeAllocSize(variable.getValueType()));
    Terms numbers, relocations;
    write_bytes(variable.getInitializer(), 0, bytes, relocations);
    for (const int byte : bytes) numbers.push_back(std::to_string(byte));
    // The initialiser of a local is called __const.FUNCTION.NAME.
    StringRef name = variable.getAttribute(source_name).getValueAsString();
    if (variable.getName().starts_with("__const."))
      name = variable.getName().split('.').second.split('.').second.split('.').first;
    return term("table", atom(variable.getName()), atom(name), layout_.getPreferredAlign(&variable).value(),
                list(numbers), list(relocations));
  }

  Term call(const CallInst& call) {
    const auto* callee = dyn_cast<Function>(call.getCalledOperand());
    if (call.isInlineAsm()) return unsupported("inline assembly");
    if (callee != nullptr && callee->hasFnAttribute(unsupported_text))
      return unsupported(callee->getFnAttribute(unsupported_text).getValueAsString());
    if (callee != nullptr && !callee->isDeclaration() && callee->getFunctionType() != call.getFunctionType())
      return unsupported("a call that does not match the function's definition");
    Terms arguments;
    const bool is_intrinsic = callee != nullptr && callee->isIntrinsic();
    for (const Use& argument : call.args())
      if (!is_intrinsic || !callee->hasParamAttribute(argument.getOperandNo(), Attribute::ImmArg))
        arguments.push_back(typed(argument));
    if (const auto* move = dyn_cast<MemIntrinsic>(&call)) {
      Align both = move->getDestAlign().valueOrOne();
      if (const auto* copy = dyn_cast<MemTransferInst>(move))
        both = std::min(both, copy->getSourceAlign().valueOrOne());
      arguments.push_back(typed(ConstantInt::get(Type::getInt64Ty(call.getContext()), both.value())));
    }
    Term target;
    if (callee == nullptr)
      target = term("indirect", operand(call.getCalledOperand()));
    else if (is_intrinsic)
      target = term("intrinsic",
                    atom(Intrinsic::getBaseName(callee->getIntrinsicID()).drop_front(strlen("llvm."))));
    else if (callee->isDeclaration())
      target = external(*callee, !call.doesNotReturn() && !callee->doesNotReturn());
    else
      target = term("defined", atom(callee->getName()));
    return term("call", target, list(arguments));
  }

  Term operation(const Instruction& instruction) {
    const auto at = [&](unsigned index) { return operand(instruction.getOperand(index)); };
    const auto first_type = [&] { return type_term(instruction.getOperand(0)->getType()); };
    if (isa<BinaryOperator>(instruction)) {
      const bool is_exact = isa<OverflowingBinaryOperator>(instruction) && instruction.hasNoSignedWrap();
      return term("binary", instruction.getOpcodeName(), at(0), at(1), is_exact ? "nsw" : "wraps");
    }
    if (isa<CastInst>(instruction)) return term("cast", instruction.getOpcodeName(), first_type(), at(0));
    if (const auto* test = dyn_cast<CmpInst>(&instruction))
      return term("compare",
                  (test->isFPPredicate() ? "f" : "") + CmpInst::getPredicateName(test->getPredicate()).str(),
                  first_type(), at(0), at(1));
    switch (instruction.getOpcode()) {
      case Instruction::FNeg:
        return term("negate", at(0));
      case Instruction::Select:
        return term("select", at(0), at(1), at(2));
      case Instruction::Load:
        return term("load", at(0), cast<LoadInst>(instruction).getAlign().value());
      case Instruction::Store:
        return term("store", first_type(), at(0), at(1), cast<StoreInst>(instruction).getAlign().value());
      case Instruction::Call:
        return call(cast<CallInst>(instruction));
      case Instruction::ExtractValue:
        return term("result", at(0), cast<ExtractValueInst>(instruction).getIndices()[0] + 1);
      case Instruction::AtomicRMW:
        return term("atomic",
                    AtomicRMWInst::getOperationName(cast<AtomicRMWInst>(instruction).getOperation()).str(),
                    at(0), at(1));
      case Instruction::Alloca: {
        const auto& local = cast<AllocaInst>(instruction);
        if (!local.isStaticAlloca()) return unsupported("an array of varying size");
        return term("alloca", local.getAllocationSize(layout_)->getFixedValue(), local.getAlign().value(),
                    atom(local_name(local)));
      }
      case Instruction::AtomicCmpXchg:
        return unsupported("an atomic compare-and-exchange");
      case Instruction::Fence:
        return unsupported("a memory fence");
      default:
        return unsupported(std::string("the operation ") + instruction.getOpcodeName());
    }
  }

  Term define(const Instruction& instruction, const Term& operation, Terms& lines) {
    lines.push_back(term("i", ++value_count_, type_term(instruction.getType()), operation,
                         position(instruction.getDebugLoc())));
    return std::to_string(value_count_);
  }

  /// One instruction for each step that moves the address.
  Term address(const GetElementPtrInst& steps, Terms& lines) {
    Term pointer = operand(steps.getPointerOperand());
    for (auto step = gep_type_begin(steps); step != gep_type_end(steps); ++step) {
      const auto* constant = dyn_cast<ConstantInt>(step.getOperand());
      const std::int64_t count = constant != nullptr ? constant->getSExtValue() : 0;
      if (constant != nullptr && (step.isStruct() || steps.getSourceElementType()->isIntegerTy(8))) {
        const std::int64_t bytes =
            step.isStruct()
                ? layout_.getStructLayout(step.getStructType())->getElementOffset(count).getFixedValue()
                : count;
        if (bytes != 0) pointer = define(steps, term("member", pointer, bytes), lines);
      } else if (constant == nullptr || count != 0) {
        const Term index = constant != nullptr ? term("int", "i64", count) : operand(step.getOperand());
        pointer = define(
            steps, term("element", pointer, index, step.getSequentialElementStride(layout_).getFixedValue()),
            lines);
      }
    }
    return pointer;
  }

  Term phi(const PHINode& merge) {
    Terms sources;
    SmallPtrSet<const BasicBlock*, 8> seen;
    for (const auto [block, value] : zip(merge.blocks(), merge.incoming_values()))
      if (blocks_.contains(block) && seen.insert(block).second)
        sources.push_back(std::to_string(blocks_[block]) + "-" + operand(value));
    return term("i", operand(&merge), type_term(merge.getType()), term("phi", list(sources)),
                position(merge.getDebugLoc()));
  }

  Term terminator(Instruction& last) {
    const auto to = [&](unsigned index) { return blocks_[last.getSuccessor(index)]; };
    if (const auto* branch = dyn_cast<BranchInst>(&last))
      return branch->isUnconditional() ? term("jump", to(0))
                                       : term("branch", operand(branch->getCondition()), to(0), to(1),
                                              position(last.getDebugLoc()));
    Terms parts;
    if (const auto* choice = dyn_cast<SwitchInst>(&last)) {
      const Type* type = choice->getCondition()->getType();
      for (const auto& each : choice->cases())
        parts.push_back(toString(each.getCaseValue()->getValue(), 10, !type->isIntegerTy(1)) + "-" +
                        std::to_string(to(each.getSuccessorIndex())));
      return term("switch", type_term(type), operand(choice->getCondition()), to(0), list(parts),
                  position(last.getDebugLoc()));
    }
    if (!isa<ReturnInst>(last)) return "unreachable";
    for (Value* result : last.operands()) {
      if (!result->getType()->isStructTy()) parts.push_back(typed(result));
      for (unsigned part = 0; part < result->getType()->getNumContainedTypes(); part++)
        parts.push_back(typed(FindInsertedValue(result, part)));
    }
    return term("return", list(parts));
  }

  Term function(Function& function) {
    const Flow flow(function);
    Terms parameters, blocks, loops;
    for (const Argument& parameter : function.args()) {
      operands_[&parameter] =
          &function == &entry_ ? term("capture", parameter.getArgNo() + 1) : std::to_string(++value_count_);
      if (&function != &entry_)
        parameters.push_back(operand(&parameter) + "-" + type_term(parameter.getType()));
    }
    for (const BasicBlock* block : flow.order) blocks_.try_emplace(block, blocks_.size() + 1);

    // Phis name later values, so they are numbered here and written afterwards.
    std::vector<Terms> bodies(flow.order.size());
    for (const auto [block, lines] : zip(flow.order, bodies))
      for (const Instruction& instruction : drop_end(*block)) {
        if (isa<InsertValueInst>(instruction)) continue;
        const auto* steps = dyn_cast<GetElementPtrInst>(&instruction);
        Term name = steps != nullptr
                        ? address(*steps, lines)
                        : define(instruction, isa<PHINode>(instruction) ? "" : operation(instruction), lines);
        operands_[&instruction] = std::move(name);
      }
    const auto header = [&](const Loop* loop) { return loop != nullptr ? blocks_[loop->getHeader()] : 0; };
    for (const auto [block, lines] : zip(flow.order, bodies)) {
      for (const auto [merge, line] : zip(block->phis(), lines)) line = phi(merge);
      const DomTreeNode* dominator = flow.dominators.getNode(block)->getIDom();
      const Loop* loop = flow.loops.getLoopFor(block);
      blocks.push_back("\n" + term("block", blocks_[block],
                                   dominator != nullptr ? blocks_[dominator->getBlock()] : 0,
                                   blocks_.lookup(flow.post_dominators.lookup(block)), header(loop),
                                   list(lines), terminator(*block->getTerminator())));
      if (loop == nullptr || loop->getHeader() != block) continue;
      const unsigned trips = flow.most_trips.lookup(loop);
      loops.push_back(term(
          "loop", header(loop), header(loop->getParentLoop()), blocks_.lookup(loop->getLoopLatch()),
          trips != 0 ? std::to_string(trips) : "unknown", unrolling(*loop), position(loop->getStartLoc())));
    }
    return "\n" + term("function", atom(function.getName()), list(parameters),
                       list(part_types(function.getReturnType())), list(blocks), list(loops));
  }

  Function& entry_;
  const DataLayout& layout_;
  const CodeSource& source_;
  std::size_t value_count_ = 0;
  DenseMap<const Value*, Term> operands_;
  DenseMap<const BasicBlock*, std::size_t> blocks_;
  SetVector<const GlobalVariable*> globals_;
  DenseMap<const DILocation*, std::size_t> places_;
  Terms positions_;
};

}  // namespace

Term code_fact(Function& entry, const CodeSource& source) { return CodeWriter(entry, source).code(); }

}  // namespace gpupp::reader
