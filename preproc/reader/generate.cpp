#include "generate.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/Mangle.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Lex/HeaderSearchOptions.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

#include "candidates.h"
#include "dispatch.h"
#include "downcasts.h"
#include "effects.h"
#include "host_order.h"
#include "markers.h"
#include "openmp.h"
#include "phases.h"

namespace gpupp::reader {
namespace {

using namespace clang;

/// Fills a closure from the parameters and calls the lambda.
void add_entry(const std::string& name, const Instance& instance, const LambdaExpr& lambda,
               llvm::Function& body) {
  const CXXRecordDecl* closure = lambda.getLambdaClass();
  const ASTContext& ast = closure->getASTContext();
  const ASTRecordLayout& layout = ast.getASTRecordLayout(closure);
  llvm::IRBuilder<> builder(body.getContext());
  llvm::Type* stored_result = body.hasStructRetAttr() ? body.getParamStructRetType(0) : nullptr;
  const std::vector<llvm::Type*> parameters(instance.captures.size(), builder.getPtrTy());
  auto* type =
      llvm::FunctionType::get(stored_result ? stored_result : body.getReturnType(), parameters, false);
  auto* entry = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, body.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(body.getContext(), "", entry));

  std::vector<llvm::Value*> arguments;
  if (stored_result != nullptr) arguments.push_back(builder.CreateAlloca(stored_result));
  // A closure in g++'s layout may have room for more than its captures.
  const auto words = llvm::divideCeil(layout.getSize().getQuantity(), sizeof(void*));
  arguments.push_back(builder.CreateAlloca(llvm::ArrayType::get(builder.getPtrTy(), words)));
  for (const auto [capture, field] : llvm::zip(lambda.captures(), closure->fields())) {
    llvm::Value* place = builder.CreateConstInBoundsGEP1_64(
        builder.getInt8Ty(), arguments.back(), layout.getFieldOffset(field->getFieldIndex()) / 8);
    if (capture.capturesVLAType()) {
      llvm::CallInst* size = mark_unsupported(builder, "an array of varying size", builder.getInt64Ty());
      size->setDoesNotAccessMemory();
      builder.CreateStore(size, place);
      continue;
    }
    const ValueDecl* captured = capture.capturesThis() ? nullptr : capture.getCapturedVar();
    llvm::Argument* address =
        entry->getArg(llvm::find(instance.captures, captured) - instance.captures.begin());
    builder.CreateStore(address, place);
    const QualType object = field->getType()->getPointeeType();
    if (object->isIncompleteType() || object->isFunctionType() || !object->isConstantSizeType()) continue;
    address->addAttrs(llvm::AttrBuilder(body.getContext())
                          .addDereferenceableAttr(ast.getTypeInfoDataSizeInChars(object).Width.getQuantity())
                          .addAlignmentAttr(ast.getTypeAlignInChars(object).getAsAlign()));
  }
  llvm::Value* result = builder.CreateCall(&body, arguments);
  if (stored_result != nullptr) result = builder.CreateLoad(stored_result, arguments[0]);
  builder.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
}

/// Clang emits a static local with its function. For those of a function around a probe, hide that function's
/// body, and give each constant a twin at file scope.
class OuterStatics {
 public:
  explicit OuterStatics(const Declarations& reached) : reached_(reached) {}
  ~OuterStatics() {
    for (const auto& [function, body] : hidden_) function->setBody(body);
  }

  bool holds(const VarDecl& variable) const {
    return variable.isStaticLocal() &&
           !reached_.contains(const_cast<Decl*>(cast<Decl>(variable.getDeclContext())));
  }

  void add(VarDecl& variable, CodeGenerator& generator) {
    auto* function = cast<FunctionDecl>(variable.getDeclContext());
    if (function->doesThisDeclarationHaveABody()) hidden_.emplace_back(function, function->getBody());
    function->setBody(nullptr);
    if (!is_constant(variable)) return;
    ASTContext& ast = variable.getASTContext();
    const std::string name = variable.getName().str() + "." + std::to_string(twins_.size());
    VarDecl* twin =
        VarDecl::Create(ast, ast.getTranslationUnitDecl(), variable.getBeginLoc(), variable.getLocation(),
                        &ast.Idents.get(name), variable.getType(), nullptr, SC_Static);
    twin->setInit(variable.getInit());
    generator.HandleTopLevelDecl(DeclGroupRef(twin));
    twins_[&variable] = generator.GetAddrOfGlobal(twin, false)->getName();
  }

  llvm::GlobalVariable* twin_of(const VarDecl& variable, llvm::Module& module) const {
    const auto twin = twins_.find(&variable);
    return twin == twins_.end() ? nullptr : module.getNamedGlobal(twin->second);
  }

 private:
  const Declarations& reached_;
  std::vector<std::pair<FunctionDecl*, Stmt*>> hidden_;
  std::map<const VarDecl*, std::string> twins_;
};

/// Clang copies the bytes of an object that follow_host() built ahead of its call. Pass the object itself.
void pass_objects_in_place(llvm::Function& function) {
  for (llvm::Instruction& temporary : function.getEntryBlock()) {
    if (!temporary.getName().starts_with("byval-temp") || !temporary.hasNUses(2)) continue;
    llvm::MemCpyInst* copy = nullptr;
    bool is_in_place = false;
    for (const llvm::Use& use : temporary.uses())
      if (isa<llvm::MemCpyInst>(use.getUser()))
        copy = cast<llvm::MemCpyInst>(use.getUser());
      else if (const auto* call = dyn_cast<llvm::CallBase>(use.getUser()))
        is_in_place = !call->isByValArgument(use.getOperandNo());
    if (copy == nullptr || !is_in_place) continue;
    temporary.replaceAllUsesWith(copy->getRawSource());
    copy->eraseFromParent();
  }
}

void describe_variables(const Unit& unit, CodeGenerator& generator, const OuterStatics& statics,
                        const std::string& tag, Generated& generated) {
  const auto declaration_of = [&](const llvm::GlobalVariable& global) {
    return dyn_cast_or_null<VarDecl>(generator.GetDeclForMangledName(global.getName()));
  };
  // Twins are found by their names, which change below.
  llvm::DenseMap<const llvm::GlobalVariable*, const VarDecl*> originals;
  for (llvm::GlobalVariable& global : generated.module->globals())
    if (const VarDecl* variable = declaration_of(global))
      if (llvm::GlobalVariable* twin = statics.twin_of(*variable, *generated.module)) {
        global.replaceAllUsesWith(twin);
        originals[twin] = variable;
      }
  for (llvm::GlobalVariable& global : generated.module->globals()) {
    const VarDecl* variable = declaration_of(global);
    if (variable != nullptr)
      global.addAttribute(source_name, StringRef(plain_name(*variable)).split('.').first);
    const bool is_outer = variable != nullptr && statics.holds(*variable);
    // What a lifetime-extended temporary or a guard starts with says nothing of what it holds now.
    const bool is_table = global.isConstant() && global.hasInitializer() && !is_outer;
    const bool is_users = variable != nullptr && !unit.sources->isInSystemHeader(variable->getLocation());
    if (global.getName().starts_with("llvm.") || (is_table && !is_users)) continue;
    if (global.hasLocalLinkage() || (variable != nullptr && !variable->isExternallyVisible()))
      global.setName(global.getName() + tag);
    if (variable != nullptr)
      generated.variables[global.getName()] = {&unit,
                                               originals.contains(&global) ? originals[&global] : variable};
    if (is_table) continue;
    global.setInitializer(nullptr);
    global.setComdat(nullptr);
    global.setLinkage(llvm::GlobalValue::ExternalLinkage);
    if (variable != nullptr && variable->getType()->isReferenceType()) global.addAttribute(is_reference);
  }
}

/// Adds to `missed` the functions that Clang called of its own accord and whose bodies it was not given.
void describe_functions(const Unit& unit, CodeGenerator& generator, Generated& generated,
                        Declarations& missed) {
  for (llvm::Function& function : *generated.module) {
    const auto* declaration =
        dyn_cast_or_null<FunctionDecl>(generator.GetDeclForMangledName(function.getName()));
    if (declaration != nullptr && declaration->isDefined() && !function.isDeclaration())
      generated.definitions[function.getName()] = const_cast<FunctionDecl*>(declaration->getDefinition());
    if (declaration != nullptr && function.hasWeakAnyLinkage())
      generated.undefined.push_back({function.getName().str(), plain_name(*declaration), true, true});
    if (!function.isDeclaration() || function.isIntrinsic() ||
        (function.use_empty() && !function.hasFnAttribute(is_addressed)))
      continue;
    const std::string name = declaration != nullptr ? plain_name(*declaration) : function.getName().str();
    if (declaration != nullptr) {
      function.addFnAttr(source_name, name);
      note_effects(*declaration, function);
    }
    if (declaration != nullptr && declaration->isDefined()) {
      missed.insert(const_cast<FunctionDecl*>(declaration->getDefinition()));
      continue;
    }
    const bool is_users = declaration != nullptr && !declaration->getCanonicalDecl()->isImplicit() &&
                          !name.starts_with("gpupp::") &&
                          !unit.sources->isInSystemHeader(declaration->getLocation());
    generated.undefined.push_back({function.getName().str(), name, is_users});
  }
}

/// Only the generator knows which number it gives to the name of a local class, so look for the new vtable.
void add_classes(const Declarations& reached, CodeGenerator& generator, Generated& generated) {
  for (const Decl* each : reached)
    if (const auto* method = dyn_cast<CXXMethodDecl>(each); method != nullptr && method->isVirtual())
      generated.bases.insert(method->getParent());
  generated.bases.set_union(downcast_bases(reached));
  llvm::SetVector<CXXRecordDecl*> classes;
  for (const CXXRecordDecl* base : generated.bases) classes.set_union(classes_from(*base));
  llvm::DenseSet<const llvm::GlobalVariable*> tables;
  for (CXXRecordDecl* record : classes) {
    generator.HandleVTable(record);
    for (const llvm::GlobalVariable& global : generator.GetModule()->globals())
      if (global.hasInitializer() && global.getName().starts_with("_ZTV") && tables.insert(&global).second)
        generated.classes[record] = global.getName();
  }
}

/// Gives the functions that a pointer from outside may lead to.
std::vector<const FunctionDecl*> add_addressed(const Unit& unit, const Declarations& reached,
                                               CodeGenerator& generator) {
  std::vector<const FunctionDecl*> found;
  for (FunctionDecl* function : addressed_functions(*unit.ast)) {
    FunctionDecl* definition =
        function->isDefined() ? function->getDefinition() : function->getCanonicalDecl();
    if (!reached.contains(definition)) continue;
    generator.GetAddrOfGlobal(definition, false);
    found.push_back(definition);
  }
  return found;
}

void describe_addressed(const Unit& unit, const FunctionDecl& declaration, CodeGenerator& generator,
                        Generated& generated) {
  llvm::Function* function = generated.module->getFunction(generator.GetMangledName(&declaration));
  if (function == nullptr) return;
  function->addFnAttr(is_addressed);
  generated.addressed.emplace_back(function->getName(), address_spelling(declaration));
  if (unit.sources->isInSystemHeader(declaration.getMostRecentDecl()->getLocation()))
    function->addFnAttr(is_library);
}

void emit(const Unit& unit, const Declarations& reached, const std::vector<Instance>& instances,
          const std::string& tag, llvm::LLVMContext& context, Generated& generated, Declarations& missed) {
  // The generator gives up at the first error, so it must not hear of the parser's.
  auto& errors = *new std::vector<Error>;
  DiagnosticsEngine diagnostics(new DiagnosticIDs, new DiagnosticOptions, error_collector(errors));
  diagnostics.setSourceManager(unit.sources);
  const HeaderSearchOptions headers;
  const PreprocessorOptions macros;
  CodeGenerator& generator = *CreateLLVMCodeGen(diagnostics, "", llvm::vfs::getRealFileSystem(), headers,
                                                macros, *unit.code_options, context);
  generator.Initialize(*unit.ast);
  OuterStatics statics(reached);
  for (Decl* each : reached) {
    auto* variable = dyn_cast<VarDecl>(each);
    const auto* function = dyn_cast<FunctionDecl>(each);
    if (each->isTemplated()) continue;
    if (variable != nullptr && statics.holds(*variable)) statics.add(*variable, generator);
    if ((variable != nullptr && variable->isFileVarDecl() && is_constant(*variable)) ||
        (function != nullptr && function->doesThisDeclarationHaveABody()))
      generator.HandleTopLevelDecl(DeclGroupRef(each));
  }
  for (const Instance& instance : instances)
    for (Decl* body : instance.bodies) generator.GetAddrOfGlobal(cast<FunctionDecl>(body), false);
  for (Decl* root : missed)
    if (auto* function = dyn_cast<FunctionDecl>(root);
        function && !isa<CXXConstructorDecl, CXXDestructorDecl>(function))
      generator.GetAddrOfGlobal(function, false);
  add_classes(reached, generator, generated);
  const auto addressed =
      instances.empty() ? std::vector<const FunctionDecl*>() : add_addressed(unit, reached, generator);
  generator.HandleTranslationUnit(*unit.ast);
  for (const Error& error : errors) generated.errors.insert(&error);
  if (!errors.empty()) return;

  generated.module.reset(generator.ReleaseModule());
  for (llvm::Function& function : *generated.module)
    if (!function.isDeclaration() && unit.compiler.reads_arguments_backwards())
      pass_objects_in_place(function);
  for (const auto& [number, instance] : llvm::enumerate(instances))
    for (const auto& [index, lambda] : llvm::enumerate(instance.lambdas))
      add_entry(entry_name(number, index), instance, *lambda,
                *generated.module->getFunction(generator.GetMangledName(lambda->getCallOperator())));
  call_library_frexp(*generated.module);
  call_library_conversions(*generated.module);
  for (const FunctionDecl* function : addressed) describe_addressed(unit, *function, generator, generated);
  // The linker drops a vtable that nothing names, unless it is weak.
  for (const auto& [record, symbol] : generated.classes)
    if (llvm::GlobalVariable* table = generated.module->getNamedGlobal(symbol);
        table != nullptr && !table->hasLocalLinkage())
      table->setLinkage(llvm::GlobalValue::WeakODRLinkage);
  describe_variables(unit, generator, statics, tag, generated);
  describe_functions(unit, generator, generated, missed);
  if (has_plain_member_pointers(*unit.ast)) assume_plain_member_pointers(*generated.module);
}

void collect_exported(Decl& declaration, ASTNameGenerator& names, llvm::StringMap<Decl*>& exported) {
  // A class template's instance is among the declarations only if it is explicit.
  if (isa<TranslationUnitDecl, NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration) &&
      !declaration.isTemplated())
    for (Decl* member : cast<DeclContext>(declaration).decls()) collect_exported(*member, names, exported);
  if (const auto* family = dyn_cast<FunctionTemplateDecl>(&declaration); family && family->isCanonicalDecl())
    for (FunctionDecl* instance : family->specializations()) collect_exported(*instance, names, exported);
  const auto* function = dyn_cast<FunctionDecl>(&declaration);
  if (function == nullptr || !function->doesThisDeclarationHaveABody() || function->isTemplated() ||
      function->isInvalidDecl() || !function->isExternallyVisible() ||
      (function->isInlined() && function->getASTContext().getLangOpts().CPlusPlus) ||
      (function->isTemplateInstantiation() &&
       function->getTemplateSpecializationKind() != TSK_ExplicitInstantiationDefinition))
    return;
  exported[names.getName(function)] = &declaration;
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(function))
    for (const std::string& symbol : names.getAllManglings(function)) exported[symbol] = &declaration;
}

}  // namespace

std::string entry_name(std::size_t instance, std::size_t lambda) {
  return "gpupp.entry." + std::to_string(instance) + "." + std::to_string(lambda);
}

Generated generate(const Unit& unit, Declarations roots, const std::vector<Instance>& instances,
                   const std::string& tag, llvm::LLVMContext& context) {
  for (;;) {
    const Declarations reached = reach(roots);
    Generated generated;
    generated.errors = errors_affecting(unit, reached);
    if (!generated.errors.empty()) return generated;
    give_private_copies(unit, reached);
    follow_host(unit, reached);
    const std::size_t count = roots.size();
    emit(unit, reached, instances, tag, context, generated, roots);
    if (llvm::all_of(llvm::drop_begin(roots, count), [&](Decl* missed) { return reached.contains(missed); }))
      return generated;
  }
}

llvm::StringMap<Decl*> exported_functions(const Unit& unit) {
  llvm::StringMap<Decl*> exported;
  ASTNameGenerator names(*unit.ast);
  collect_exported(*unit.ast->getTranslationUnitDecl(), names, exported);
  return exported;
}

}  // namespace gpupp::reader
