// Output in one form (docs/reader.md). The functions of libstdc++'s std::ostream get bodies of markers, so
// that inlining shows which stream each `<<` of a chain has. C's functions wait until their formats are
// known.
#include "output.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <map>
#include <optional>

#include "phases.h"

namespace gpupp::reader {
namespace {

using namespace llvm;
using Values = SmallVector<Value*>;

// Markers that only last until expand_output().
constexpr StringLiteral text_marker = "gpupp.text";
constexpr StringLiteral flags_marker = "gpupp.manipulator";

void mark(IRBuilder<>& b, const Twine& name, ArrayRef<Value*> arguments) {
  FunctionCallee marker = b.GetInsertBlock()->getModule()->getOrInsertFunction(
      name.str(), FunctionType::get(b.getVoidTy(), true));
  auto* function = cast<Function>(marker.getCallee());
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setMemoryEffects(MemoryEffects::inaccessibleMemOnly() |
                             MemoryEffects::argMemOnly(ModRefInfo::Ref));
  b.CreateCall(marker, arguments);
}

void output(IRBuilder<>& b, StringRef call, ArrayRef<Value*> arguments) {
  mark(b, "gpupp.output." + call, arguments);
}

/// The call of each function that takes a stream and numbers, by its symbol.
const std::map<StringRef, StringRef> plain_insertions = {
    {"_ZNSolsEb", "bool"},
    {"_ZNSolsEs", "short"},
    {"_ZNSolsEt", "unsigned short"},
    {"_ZNSolsEi", "int"},
    {"_ZNSolsEj", "unsigned"},
    {"_ZNSolsEl", "long"},
    {"_ZNSolsEm", "unsigned long"},
    {"_ZNSolsEx", "long"},
    {"_ZNSolsEy", "unsigned long"},
    {"_ZNSolsEf", "float"},
    {"_ZNSolsEd", "double"},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_c", "char"},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_a", "char"},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_h", "char"},
    {"_ZNSo3putEc", "put"},
    {"_ZNSo5flushEv", "flush"},
    {"_ZSt5flushIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_", "flush"},
    {"_ZSt4endlIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_", "endl"},
    {"_ZSt4endsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_", "ends"},
    {"_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St5_Setw", "setw"},
    {"_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St13_Setprecision", "setprecision"},
    {"_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St8_Setbase", "setbase"},
    {"_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St8_SetfillIS3_E", "setfill"},
    {"_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St12_Setiosflags", "setiosflags"},
    {"_ZStlsIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_St14_Resetiosflags", "resetiosflags"}};

enum class Inserted {
  c_string,
  characters,
  raw_characters,
  string,
  floats,
  doubles,
  stream_function,
  flags_function
};

const std::map<StringRef, Inserted> other_insertions = {
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKc", Inserted::c_string},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKa", Inserted::c_string},
    {"_ZStlsISt11char_traitsIcEERSt13basic_ostreamIcT_ES5_PKh", Inserted::c_string},
    {"_ZSt16__ostream_insertIcSt11char_traitsIcEERSt13basic_ostreamIT_T0_ES6_PKS3_l", Inserted::characters},
    {"_ZNSo5writeEPKcl", Inserted::raw_characters},
    {"_ZStlsIcSt11char_traitsIcESaIcEERSt13basic_ostreamIT_T0_ES7_RKNSt7__cxx1112basic_stringIS4_S5_T1_EE",
     Inserted::string},
    {"_ZStlsIfcSt11char_traitsIcEERSt13basic_ostreamIT0_T1_ES6_RKSt7complexIT_E", Inserted::floats},
    {"_ZStlsIdcSt11char_traitsIcEERSt13basic_ostreamIT0_T1_ES6_RKSt7complexIT_E", Inserted::doubles},
    {"_ZNSolsEPFRSoS_E", Inserted::stream_function},
    {"_ZNSolsEPFRSt8ios_baseS0_E", Inserted::flags_function}};

/// `length` bytes, or fewer if `ends_at_zero`. -1 sets no limit.
void mark_text(IRBuilder<>& b, Value* start, Value* length, bool ends_at_zero) {
  mark(b, text_marker, {start, length, b.getInt1(ends_at_zero)});
}

/// Gives the stream that the function does.
Value* insert(IRBuilder<>& b, Inserted kind, const Values& given) {
  Value* const stream = given[0];
  const auto load_word = [&](Type* type, int number) {
    return b.CreateLoad(type, b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), given[1],
                                                           number * type->getPrimitiveSizeInBits() / 8));
  };
  switch (kind) {
    case Inserted::stream_function:
      return b.CreateCall(FunctionType::get(b.getPtrTy(), {b.getPtrTy()}, false), given[1], {stream});
    case Inserted::flags_function:
      mark(b, flags_marker, given);
      return stream;
    case Inserted::floats:
    case Inserted::doubles: {
      Type* const type = kind == Inserted::floats ? b.getFloatTy() : b.getDoubleTy();
      output(b, type->isFloatTy() ? "complex float" : "complex double",
             {stream, load_word(type, 0), load_word(type, 1)});
      return stream;
    }
    case Inserted::string: {
      Value* const start = b.CreateLoad(b.getPtrTy(), given[1]);
      mark_text(b, start, load_word(b.getInt64Ty(), 1), false);
      break;
    }
    case Inserted::c_string:
      mark_text(b, given[1], b.getInt64(-1), true);
      break;
    case Inserted::characters:
    case Inserted::raw_characters:
      mark_text(b, given[1], given[2], false);
      break;
  }
  output(b, kind == Inserted::raw_characters ? "write" : "text",
         {stream, Constant::getNullValue(b.getPtrTy())});
  return stream;
}

/// How much of each argument after the format is text: -1 for all, else a length or the `*` that gives it.
/// Null for a number. Nothing if a pointer is there for anything but a `%s`.
std::optional<Values> text_limits(IRBuilder<>& b, Value* format, ArrayRef<Value*> arguments) {
  Values limits(arguments.size());
  StringRef rest;
  if (!getConstantStringInfo(format, rest)) rest = "";
  // Its groups are the width, the precision without its dot, and the length with the letter.
  const Regex conversion("%[-+ #0']*(\\*|[0-9]*)(\\.\\*|\\.[0-9]*)?([hlLqjzt]*.)");
  SmallVector<StringRef> parts;
  for (std::size_t next = 0; conversion.match(rest, &parts);) {
    rest = rest.substr(parts[0].end() - rest.begin());
    if (parts[3] == "$") break;
    next +=
        (parts[1] == "*" ? 1 : 0) + (parts[2] == ".*" ? 1 : 0) + (parts[3] == "%" || parts[3] == "m" ? 0 : 1);
    if (parts[3] != "s" || next > arguments.size()) continue;
    std::int64_t length = parts[2].empty() ? -1 : 0;
    parts[2].substr(1).getAsInteger(10, length);
    limits[next - 1] = parts[2] == ".*" ? arguments[next - 2] : b.getInt64(length);
  }
  for (const auto [argument, limit] : zip(arguments, limits))
    if (argument->getType()->isPointerTy()
            ? limit == nullptr || !limit->getType()->isIntegerTy()
            : limit != nullptr || argument->getType()->getPrimitiveSizeInBits() > 64)
      return std::nullopt;
  return limits;
}

bool mark_formatted(IRBuilder<>& b, Value* stream, ArrayRef<Value*> given) {
  const std::optional<Values> limits = text_limits(b, given[0], given.drop_front());
  if (!limits) return false;
  Value* const text = Constant::getNullValue(b.getPtrTy());
  mark_text(b, given[0], b.getInt64(-1), true);
  Values arguments = {stream, text};
  for (const auto [argument, limit] : zip(given.drop_front(), *limits)) {
    if (limit != nullptr) mark_text(b, argument, b.CreateSExtOrTrunc(limit, b.getInt64Ty()), true);
    arguments.push_back(limit != nullptr ? text : argument);
  }
  output(b, "fprintf", arguments);
  return true;
}

/// True if markers now stand before `call`, in its stead.
bool mark_c_output(CallInst& call, StringRef name) {
  IRBuilder<> b(&call);
  const Values given(call.args());
  std::string shape;
  for (const Value* argument : given) shape += argument->getType()->isPointerTy() ? 'p' : 'n';
  Value* const standard_output = b.getInt32(1);
  Value* const text = Constant::getNullValue(b.getPtrTy());
  if (name == "printf" && shape.starts_with("p")) return mark_formatted(b, standard_output, given);
  if (name == "fprintf" && shape.starts_with("pp"))
    return mark_formatted(b, given[0], ArrayRef(given).drop_front());
  if ((name == "puts" && shape == "p") || (name == "fputs" && shape == "pp")) {
    mark_text(b, given[0], b.getInt64(-1), true);
    output(b, "fwrite", {name == "puts" ? standard_output : given[1], text});
    if (name == "puts") output(b, "fputc", {standard_output, b.getInt32('\n')});
  } else if (name == "fwrite" && shape == "pnnp") {
    mark_text(b, given[0], b.CreateMul(given[1], given[2]), false);
    output(b, "fwrite", {given[3], text});
  } else if ((name == "putchar" && shape == "n") || ((name == "fputc" || name == "putc") && shape == "np")) {
    output(b, "fputc", {name == "putchar" ? standard_output : given[1], given[0]});
  } else if (name == "fflush" && shape == "p") {
    output(b, "fflush", given);
  } else {
    return false;
  }
  return true;
}

/// For std::hex, std::fixed and the other functions of namespace std on an ios_base.
bool mark_flags(CallInst& call) {
  SmallVector<StringRef> parts;
  if (!Regex("^_ZSt[0-9]+([a-z]+)RSt8ios_base$").match(call.getArgOperand(1)->getName(), &parts))
    return false;
  IRBuilder<> b(&call);
  output(b, parts[1], {call.getArgOperand(0)});
  return true;
}

/// A text that is no constant goes byte by byte, in a loop of plain loads.
void expand_text(CallInst& call) {
  Value* const start = call.getArgOperand(0);
  Value* const length = call.getArgOperand(1);
  const bool ends_at_zero = cast<ConstantInt>(call.getArgOperand(2))->isOne();
  const auto* known_length = dyn_cast<ConstantInt>(length);
  IRBuilder<> b(&call);
  if (StringRef text; known_length != nullptr && getConstantStringInfo(start, text, ends_at_zero))
    return mark(b, "gpupp.literal",
                {start, b.getInt64(text.take_front(known_length->getZExtValue()).size())});

  BasicBlock* const before = call.getParent();
  BasicBlock* const after = before->splitBasicBlock(&call);
  const auto new_block = [&] { return BasicBlock::Create(b.getContext(), "", before->getParent(), after); };
  BasicBlock* const header = new_block();
  before->getTerminator()->setSuccessor(0, header);
  const auto leave_unless = [&](Value* condition) {
    BasicBlock* const next = new_block();
    b.CreateCondBr(condition, next, after);
    b.SetInsertPoint(next);
  };
  b.SetInsertPoint(header);
  PHINode* const index = b.CreatePHI(b.getInt64Ty(), 2);
  if (known_length == nullptr || !known_length->isMinusOne()) leave_unless(b.CreateICmpULT(index, length));
  Value* const byte = b.CreateLoad(b.getInt8Ty(), b.CreateInBoundsGEP(b.getInt8Ty(), start, index));
  if (ends_at_zero) leave_unless(b.CreateIsNotNull(byte));
  mark(b, "gpupp.byte", {byte});
  index->addIncoming(b.getInt64(0), before);
  index->addIncoming(b.CreateNSWAdd(index, b.getInt64(1)), b.GetInsertBlock());
  b.CreateBr(header);
  b.SetInsertPoint(&call);
  mark(b, "gpupp.literal", {Constant::getNullValue(b.getPtrTy()), b.getInt64(0)});
}

/// Those of undefined functions, on the ways to a return.
std::vector<CallInst*> outside_calls(Function& function) {
  const auto returning = returning_blocks(function);
  std::vector<CallInst*> calls;
  for (Instruction& instruction : instructions(function))
    if (auto* call = dyn_cast<CallInst>(&instruction);
        call != nullptr && returning.contains(call->getParent()))
      if (const Function* callee = call->getCalledFunction(); callee != nullptr && callee->isDeclaration())
        calls.push_back(call);
  return calls;
}

}  // namespace

void define_insertions(Module& module) {
  const auto define = [&](StringRef symbol, const auto& write_body) {
    Function* function = module.getFunction(symbol);
    if (function == nullptr) return;
    function->deleteBody();
    IRBuilder<> b(BasicBlock::Create(module.getContext(), "", function));
    b.CreateRet(write_body(b, Values(make_pointer_range(function->args()))));
  };
  for (const auto& entry : plain_insertions)
    define(entry.first, [&](IRBuilder<>& b, const Values& given) {
      output(b, entry.second, given);
      return given[0];
    });
  for (const auto& entry : other_insertions)
    define(entry.first, [&](IRBuilder<>& b, const Values& given) { return insert(b, entry.second, given); });
}

void expand_output(Module& module) {
  for (Function& function : module) {
    for (CallInst* call : outside_calls(function)) {
      const StringRef name = call->getCalledFunction()->getName();
      if (call->use_empty() && (name == flags_marker ? mark_flags(*call) : mark_c_output(*call, name)))
        call->eraseFromParent();
    }
    for (CallInst* call : outside_calls(function))
      if (call->getCalledFunction()->getName() == text_marker) {
        expand_text(*call);
        call->eraseFromParent();
      }
  }
}

}  // namespace gpupp::reader
