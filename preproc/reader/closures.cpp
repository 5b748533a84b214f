#include "closures.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecursiveASTVisitor.h>

#include "reach.h"

namespace gpupp::reader {
namespace {

using namespace clang;

/// A variable is known by the place of its name, which a template and its instances share. `this` has none.
SourceLocation identity(const LambdaCapture& capture) {
  return capture.capturesVariable() ? capture.getCapturedVar()->getLocation() : SourceLocation();
}

/// What a lambda's body names of the functions around it, in the order of the text.
struct Mentions {
  explicit Mentions(const FunctionDecl& lambda) : lambda(lambda) { add(lambda.getBody()); }

  void add(Stmt* code) {
    walk(code, [&](Stmt* part) {
      if (auto* inner = dyn_cast<LambdaExpr>(part)) {
        for (const auto [capture, value] : llvm::zip(inner->captures(), inner->capture_inits()))
          if (capture.isExplicit()) add(value);
        depth++;
        add(inner->getBody());
        depth--;
        return false;
      }
      if (auto* call = dyn_cast<CallExpr>(part); call != nullptr && calls_on_this(*call)) {
        for (Expr* argument : call->arguments()) add(argument);
        variables.insert({{}, nullptr});
        return false;
      }
      if (isa<CXXThisExpr>(part)) variables.insert({{}, nullptr});
      if (const auto* name = dyn_cast<DeclRefExpr>(part)) add(*name);
      if (const auto* conversion = dyn_cast<CastExpr>(part);
          conversion && conversion->getCastKind() == CK_ToVoid)
        if (const auto* name = dyn_cast<DeclRefExpr>(conversion->getSubExpr()->IgnoreParens()))
          discarded.insert(name);
      return !isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(part);
    });
  }

  static bool calls_on_this(const CallExpr& call) {
    const auto* member = dyn_cast<MemberExpr>(call.getCallee());
    const auto* overloads = dyn_cast<UnresolvedMemberExpr>(call.getCallee());
    return member != nullptr ? member->isImplicitAccess() && isa<CXXMethodDecl>(member->getMemberDecl())
                             : overloads != nullptr && overloads->isImplicitAccess();
  }

  void add(const DeclRefExpr& name) {
    const ValueDecl* value = name.getDecl();
    const auto* variable = dyn_cast<VarDecl>(value);
    const bool is_automatic = variable != nullptr
                                  ? variable->hasLocalStorage()
                                  : isa<BindingDecl>(value) && value->getDeclContext()->isFunctionOrMethod();
    if (!is_automatic || lambda.Encloses(value->getDeclContext()) || name.isNonOdrUse() == NOUR_Unevaluated)
      return;
    variables.insert({value->getLocation(), variable});
    names.insert(&name);
    has_inner_constant |= depth > 0 && variable != nullptr && is_constant(*variable);
    if (name.isNonOdrUse() == NOUR_None && !discarded.contains(&name)) needed.insert(value->getLocation());
  }

  const FunctionDecl& lambda;
  llvm::MapVector<SourceLocation, const VarDecl*> variables;
  llvm::DenseSet<SourceLocation> needed;  // not just read as a constant
  llvm::DenseSet<const Expr*> names, discarded;
  int depth = 0;  // of inner lambdas
  bool has_inner_constant = false;
};

/// Whether a variable is also named where Mentions does not look, as in a type or a static_assert.
bool has_other_mention(const Mentions& mentions, const VarDecl& variable) {
  struct Search : RecursiveASTVisitor<Search> {
    const Mentions* mentions = nullptr;
    const VarDecl* variable = nullptr;

    // NOLINTNEXTLINE(readability-identifier-naming): Clang calls it by this name.
    bool VisitDeclRefExpr(const DeclRefExpr* name) const {
      return name->getDecl() != variable || name->isNonOdrUse() == NOUR_Unevaluated ||
             mentions->names.contains(name);
    }
  };
  return !Search{{}, &mentions, &variable}.TraverseStmt(mentions.lambda.getBody());
}

/// g++ captures a reference that Clang takes for a constant. No code reads this pointer, but it takes room.
constexpr unsigned unread_pointer = ~0U;

/// The indices of the closure's fields in g++'s order, if it is known to have the same ones.
std::optional<std::vector<unsigned>> gcc_order(const CXXRecordDecl& closure) {
  std::vector<unsigned> order;
  llvm::DenseMap<SourceLocation, unsigned> implicit;
  for (const auto [index, capture] : llvm::enumerate(closure.captures())) {
    if (capture.capturesVLAType()) return std::nullopt;
    if (capture.isExplicit())
      order.push_back(index);
    else if (!implicit.try_emplace(identity(capture), index).second)
      return std::nullopt;
  }
  if (closure.getLambdaCaptureDefault() == LCD_None) return order;

  // The pattern still has the branches that `if constexpr` discards.
  const FunctionDecl* lambda = closure.getLambdaCallOperator();
  const FunctionDecl* pattern = lambda;
  if (const FunctionTemplateDecl* generic = lambda->getDescribedFunctionTemplate()) {
    while (generic->getInstantiatedFromMemberTemplate() != nullptr)
      generic = generic->getInstantiatedFromMemberTemplate();
    pattern = generic->getTemplatedDecl();
  }
  while (pattern->getInstantiatedFromMemberFunction() != nullptr)
    pattern = pattern->getInstantiatedFromMemberFunction();
  const Mentions written(*pattern), used(*lambda);
  // Whether g++ then drops it depends on what else the inner lambda does.
  if (used.has_inner_constant) return std::nullopt;

  const ASTContext& ast = closure.getASTContext();
  std::vector<unsigned> late;
  for (const auto& [place, as_written] : written.variables) {
    const auto is_listed = [&, place = place](const LambdaCapture& each) {
      return each.isExplicit() && identity(each) == place;
    };
    if (llvm::any_of(closure.captures(), is_listed)) continue;
    const VarDecl* variable = used.variables.lookup(place);
    if (variable != nullptr && is_constant(*variable) && !used.needed.contains(place)) {
      if (variable->getType()->isScalarType()) continue;
      if (!variable->getType()->isReferenceType() || closure.getLambdaCaptureDefault() != LCD_ByRef ||
          pattern != lambda || closure.isGenericLambda() || has_other_mention(used, *variable))
        return std::nullopt;
      order.push_back(unread_pointer);
      continue;
    }
    if (!implicit.contains(place)) return std::nullopt;
    // In a template, g++ may take these for constants at first, and capture them only in the instance.
    const bool may_be_late =
        as_written != nullptr && pattern != lambda &&
        (as_written->isParameterPack() ||
         (as_written->hasInit() && as_written->getInit()->isInstantiationDependent() && variable != nullptr &&
          variable->mightBeUsableInConstantExpressions(ast) && !variable->getType()->isReferenceType()));
    if (!may_be_late && !late.empty()) return std::nullopt;
    (may_be_late ? late : order).push_back(implicit[place]);
  }
  llvm::append_range(order, late);
  const auto fields = order.size() - llvm::count(order, unread_pointer);
  return fields == closure.capture_size() && late.size() <= 1 ? std::optional(order) : std::nullopt;
}

class GccLayouts : public ExternalASTSource {
 public:
  static ExternalASTSource* only() {
    static const IntrusiveRefCntPtr<ExternalASTSource> source(new GccLayouts);
    return source.get();
  }

  bool layoutRecordType(const RecordDecl* record, std::uint64_t& size, std::uint64_t& alignment,
                        llvm::DenseMap<const FieldDecl*, std::uint64_t>& offsets,
                        llvm::DenseMap<const CXXRecordDecl*, CharUnits>&,
                        llvm::DenseMap<const CXXRecordDecl*, CharUnits>&) override {
    const auto order = record->isLambda() ? gcc_order(*cast<CXXRecordDecl>(record)) : std::nullopt;
    if (!order || (llvm::is_sorted(*order) && !llvm::is_contained(*order, unread_pointer))) return false;
    const ASTContext& ast = record->getASTContext();
    const std::vector<const FieldDecl*> fields(record->field_begin(), record->field_end());
    size = alignment = 0;
    for (const unsigned index : *order) {
      const TypeInfo field =
          ast.getTypeInfo(index == unread_pointer ? QualType(ast.VoidPtrTy) : fields[index]->getType());
      size = llvm::alignTo(size, field.Align);
      if (index != unread_pointer) offsets[fields[index]] = size;
      size += field.Width;
      alignment = std::max<std::uint64_t>(alignment, field.Align);
    }
    size = llvm::alignTo(size, alignment);
    return true;
  }
};

}  // namespace

void lay_out_closures_as_gcc(ASTContext& ast) { ast.setExternalSource(GccLayouts::only()); }

bool has_uncertain_layout(const CXXRecordDecl& closure) {
  return closure.getASTContext().getExternalSource() == GccLayouts::only() && closure.capture_size() > 0 &&
         !gcc_order(closure);
}

}  // namespace gpupp::reader
