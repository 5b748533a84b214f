#include "keys.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>

namespace gpupp::reader {
namespace {

using namespace clang;

/// gpupp::detail::NAME<argument>, which needs no definition to be mangled.
TemplateArgument wrapped(ASTContext& ast, StringRef name, const TemplateArgument& argument) {
  DeclContext* scope = ast.getTranslationUnitDecl();
  for (const char* space : {"gpupp", "detail"})
    scope = scope->lookup(&ast.Idents.get(space)).find_first<NamespaceDecl>();
  auto* pattern = scope->lookup(&ast.Idents.get(name)).find_first<ClassTemplateDecl>();
  return ast.getRecordType(ClassTemplateSpecializationDecl::Create(ast, TagTypeKind::Struct, scope, {}, {},
                                                                   pattern, argument, nullptr));
}

/// g++ leaves the `const` that a reference adds out of the name.
TemplateArgument unconverted(ASTContext& ast, const TemplateArgument& value) {
  if (value.getKind() != TemplateArgument::Declaration || !value.getParamTypeForDecl()->isReferenceType())
    return value;
  return {value.getAsDecl(), ast.getLValueReferenceType(value.getAsDecl()->getType())};
}

/// A list of types, as text and as what that text means in one instance.
struct Parts {
  ASTContext& ast;
  std::string text;
  std::vector<TemplateArgument> types;

  void add(const std::string& spelling, ArrayRef<TemplateArgument> meanings, bool is_pack) {
    text += (text.empty() ? "" : ", ") + (is_pack ? "::gpupp::detail::Key<" + spelling + "...>" : spelling);
    types.push_back(is_pack ? wrapped(ast, "Key", TemplateArgument::CreatePackCopy(ast, meanings))
                            : meanings[0]);
  }

  /// False if some parameter cannot be part of a key.
  bool add_template_parameters(const TemplateParameterList& parameters,
                               const TemplateArgumentList& arguments) {
    bool is_whole = true;
    for (const auto [parameter, argument] : llvm::zip(parameters, arguments.asArray())) {
      const std::string name = parameter->getName().str();
      const auto* box = dyn_cast<TemplateTemplateParmDecl>(parameter);
      if (name.empty() || parameter->isImplicit() ||
          (box != nullptr &&
           !llvm::all_of(*box->getTemplateParameters(), llvm::IsaPred<TemplateTypeParmDecl>))) {
        is_whole = false;
        continue;
      }
      const bool is_pack = argument.getKind() == TemplateArgument::Pack;
      const bool is_type = isa<TemplateTypeParmDecl>(parameter);
      std::vector<TemplateArgument> meanings = (is_pack ? argument.getPackAsArray() : argument).vec();
      const auto* number = dyn_cast<NonTypeTemplateParmDecl>(parameter);
      const bool is_reference = number != nullptr && number->getType()->isReferenceType();
      const std::string wrapper = box != nullptr ? "Template" : is_reference ? "Referred" : "Value";
      if (!is_type)
        for (TemplateArgument& value : meanings) value = wrapped(ast, wrapper, unconverted(ast, value));
      add(is_type ? name : "::gpupp::detail::" + wrapper + "<" + name + ">", meanings, is_pack);
    }
    return is_whole;
  }
};

void add_function(const Unit& unit, const Instance& instance, const FunctionDecl& function, Parts& parts) {
  const FunctionDecl* pattern = function.getTemplateInstantiationPattern();
  const TemplateArgumentList* arguments = function.getTemplateSpecializationArgs();
  if (pattern == nullptr || arguments == nullptr || pattern->getDescribedFunctionTemplate() == nullptr)
    return;
  if (parts.add_template_parameters(*pattern->getDescribedFunctionTemplate()->getTemplateParameters(),
                                    *arguments))
    return;
  for (const ParmVarDecl* written : pattern->parameters()) {
    const StringRef name = written->getName();
    if (name.empty() || !written->getType()->isDependentType()) continue;
    const VarDecl* visible = visible_local(unit, instance, name);
    if (visible != nullptr && visible->getLocation() != written->getLocation()) continue;
    std::vector<TemplateArgument> meanings;
    for (const ParmVarDecl* parameter : function.parameters())
      if (parameter->getName() == name) meanings.emplace_back(parameter->getType().getCanonicalType());
    parts.add("decltype(" + name.str() + ")", meanings, written->isParameterPack());
  }
}

/// Makes Clang write each lambda's signature, as g++ does, with a number that grows in the order of the
/// source.
std::optional<unsigned> lambda_number(ASTContext& ast, const NamedDecl* closure) {
  const SourceManager& sources = ast.getSourceManager();
  return sources.getFileOffset(sources.getFileLoc(closure->getLocation())) + 2;
}

/// g++ names a lambda at namespace scope after the variable that it initialises.
void name_after_variables(const DeclContext& scope, std::vector<CXXRecordDecl*>& named) {
  for (Decl* member : scope.decls()) {
    if (isa<NamespaceDecl, LinkageSpecDecl>(member)) name_after_variables(*cast<DeclContext>(member), named);
    auto* variable = dyn_cast<VarDecl>(member);
    walk(variable != nullptr ? variable->getInit() : nullptr, [&](Stmt* part) {
      const auto* lambda = dyn_cast<LambdaExpr>(part);
      if (lambda != nullptr && lambda->getLambdaClass()->getLambdaManglingNumber() == 0)
        named.emplace_back(lambda->getLambdaClass())->setLambdaNumbering({variable});
      return lambda == nullptr;
    });
  }
}

std::string mangled(const Unit& unit, QualType type) {
  ASTContext& ast = *unit.ast;
  std::vector<CXXRecordDecl*> named;
  if (unit.compiler.is_gcc()) name_after_variables(*ast.getTranslationUnitDecl(), named);
  // Older compilers leave constraints out of names, and their demanglers cannot read them.
  auto& language = const_cast<LangOptions&>(ast.getLangOpts());
  const auto usual = language.getClangABICompat();
  const auto version = unit.compiler.macros.find(unit.compiler.is_gcc() ? "__GNUC__" : "__clang_major__");
  if (version != unit.compiler.macros.end() &&
      std::stoi(version->second) < (unit.compiler.is_gcc() ? 14 : 18))
    language.setClangABICompat(LangOptions::ClangABI::Ver17);
  std::string name;
  llvm::raw_string_ostream stream(name);
  const std::unique_ptr<MangleContext> mangler(
      ItaniumMangleContext::create(ast, ast.getDiagnostics(), lambda_number));
  mangler->mangleCXXRTTIName(type, stream);
  language.setClangABICompat(usual);
  for (CXXRecordDecl* closure : named) closure->setLambdaNumbering({});
  return name.substr(std::strlen("_ZTS"));
}

}  // namespace

Key key_of(const Unit& unit, const Instance& instance) {
  ASTContext& ast = *unit.ast;
  Parts parts{ast, {}, {}};
  bool is_in_template = false, has_class = false;
  for (const DeclContext* scope = instance.function; !scope->isFileContext();
       scope = scope->getLexicalParent()) {
    const auto* function = dyn_cast<FunctionDecl>(scope);
    if (function == nullptr) continue;
    is_in_template |= function->isTemplateInstantiation();
    if (!ast.getLangOpts().CPlusPlus17) continue;
    add_function(unit, instance, *function, parts);
    // Within a class, its own name stands for all its template arguments, and for those of the classes around
    // it.
    const auto* owner = dyn_cast<CXXRecordDecl>(isa<CXXMethodDecl>(function) ? scope->getParent()
                                                                             : scope->getLexicalParent());
    if (has_class || owner == nullptr || owner->getName().empty() || owner->isLocalClass()) continue;
    has_class = true;
    parts.add(owner->getName().str(), TemplateArgument(ast.getRecordType(owner)), false);
  }
  if (!is_in_template || !ast.getLangOpts().CPlusPlus17) return {};
  const TemplateArgument key = wrapped(ast, "Key", TemplateArgument::CreatePackCopy(ast, parts.types));
  return {atom("::gpupp::detail::Key<" + parts.text + ">"), atom(mangled(unit, key.getAsType()))};
}

}  // namespace gpupp::reader
