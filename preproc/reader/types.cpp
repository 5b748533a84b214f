#include "types.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringExtras.h>

#include "closures.h"

namespace gpupp::reader {

using namespace clang;

std::string plain_name(const NamedDecl& declaration) {
  std::string name = declaration.getNameAsString();
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(declaration)) name = name.substr(0, name.find('<'));
  if (const auto* tag = dyn_cast<TagDecl>(&declaration); tag != nullptr && tag->getTypedefNameForAnonDecl())
    name = tag->getTypedefNameForAnonDecl()->getName();
  for (const DeclContext* scope = declaration.getDeclContext();
       scope != nullptr && !scope->isFunctionOrMethod(); scope = scope->getParent()) {
    const auto* named = dyn_cast<NamedDecl>(scope);
    if (named != nullptr && named->getIdentifier() != nullptr && !scope->isInlineNamespace())
      name.insert(0, named->getName().str() + "::");
  }
  return name;
}

/// What has the same qualified name in another source.
static const DeclContext* counterpart(const DeclContext& scope, ASTContext& other) {
  if (scope.isTranslationUnit()) return other.getTranslationUnitDecl();
  const auto* named = dyn_cast<NamedDecl>(&scope);
  if (named == nullptr || named->getIdentifier() == nullptr || isa<ClassTemplateSpecializationDecl>(named))
    return nullptr;
  const DeclContext* outer = counterpart(*scope.getParent()->getRedeclContext(), other);
  if (outer == nullptr) return nullptr;
  for (const NamedDecl* found : outer->lookup(&other.Idents.get(named->getName()))) {
    if (const auto* record = dyn_cast<RecordDecl>(found)) return record->getDefinition();
    if (const auto* space = dyn_cast<NamespaceDecl>(found)) return space;
  }
  return nullptr;
}

const RecordDecl* Types::definition_elsewhere(const RecordDecl& record) const {
  const RecordDecl* found = nullptr;
  const auto text_of = [](const RecordDecl& definition) {
    std::string text;
    llvm::raw_string_ostream stream(text);
    for (const FieldDecl* field : definition.fields()) field->print(stream);
    return text;
  };
  for (ASTContext* other : others_) {
    const auto* definition = dyn_cast_or_null<RecordDecl>(counterpart(record, *other));
    if (definition == nullptr) continue;
    // C lets two files give one tag different meanings.
    if (found != nullptr && text_of(*found) != text_of(*definition)) return nullptr;
    if (found == nullptr) found = definition;
  }
  return found;
}

void Types::add_cast_to(const CXXRecordDecl& derived) {
  if (!cast_to_.insert(derived.getCanonicalDecl())) return;
  derived.forallBases([&](const CXXRecordDecl* base) {
    cast_from_.insert(plain_name(*base));
    return true;
  });
}

static bool starts_with_base(const CXXRecordDecl& derived, const CXXRecordDecl& base) {
  const ASTRecordLayout& layout = derived.getASTContext().getASTRecordLayout(&derived);
  return llvm::any_of(derived.bases(), [&](const CXXBaseSpecifier& each) {
    const CXXRecordDecl* own = each.getType()->getAsCXXRecordDecl();
    return !each.isVirtual() && layout.getBaseClassOffset(own).isZero() &&
           (declaresSameEntity(own, &base) || starts_with_base(*own, base));
  });
}

QualType Types::referent(QualType type) const {
  const auto* base = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  if (base == nullptr) return type;
  for (const TemplateArgument& argument : base->getTemplateArgs().asArray()) {
    if (argument.getKind() != TemplateArgument::Type) continue;
    const CXXRecordDecl* derived = argument.getAsType()->getAsCXXRecordDecl();
    if (derived != nullptr && cast_to_.contains(derived->getCanonicalDecl()) &&
        starts_with_base(*derived, *base))
      return argument.getAsType();
  }
  return type;
}

std::size_t Types::id(const ASTContext& ast, QualType type) {
  if (const RecordDecl* record = type->getAsRecordDecl(); record != nullptr && type->isIncompleteType())
    if (const RecordDecl* whole = definition_elsewhere(*record))
      return id(whole->getASTContext(), whole->getASTContext().getRecordType(whole));
  Qualifiers dropped;
  type = ast.getUnqualifiedArrayType(type.getCanonicalType(), dropped);
  const auto [entry, is_new] = ids_.try_emplace(type.getAsOpaquePtr(), facts_.size() + 1);
  const std::size_t number = entry->second;
  if (!is_new) return number;
  facts_.emplace_back();

  const TagDecl* tag = type->getBaseElementTypeUnsafe()->getAsTagDecl();
  const bool is_known =
      !type->isIncompleteType() && !type->isFunctionType() && !(tag && tag->isInvalidDecl());
  const Term size =
      is_known && type->isConstantSizeType() ? std::to_string(ast.getTypeSize(type) / 8) : "unknown";
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  const Term form = is_known || type->isArrayType() ? shape(ast, type) : "other";
  facts_[number - 1] = term("type", number, atom(type.getAsString(policy)), size, form);
  return number;
}

Term Types::shape(const ASTContext& ast, QualType type) {
  if (type->isBooleanType()) return "bool";
  if (type->isIntegralOrEnumerationType())
    return type->isSignedIntegerOrEnumerationType() ? "int(signed)" : "int(unsigned)";
  if (type->isRealFloatingType()) return "real";
  if (type->isPointerType()) return term("pointer", id(ast, type->getPointeeType()));
  if (type->isReferenceType()) return term("reference", id(ast, referent(type->getPointeeType())));
  if (const auto* complex = type->getAs<ComplexType>())
    return term("array", id(ast, complex->getElementType()), 2);
  if (const ArrayType* array = ast.getAsArrayType(type)) {
    const auto* fixed = dyn_cast<ConstantArrayType>(array);
    return term("array", id(ast, array->getElementType()),
                fixed ? std::to_string(fixed->getZExtSize()) : "unknown");
  }
  const RecordDecl* record = type->getAsRecordDecl();
  if (record == nullptr) return "other";

  Terms arguments, traits;
  if (const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(record))
    for (const TemplateArgument& given : instance->getTemplateArgs().asArray())
      for (const TemplateArgument& each :
           given.getKind() == TemplateArgument::Pack ? given.getPackAsArray() : given)
        arguments.push_back(each.getKind() == TemplateArgument::Type ? term("type", id(ast, each.getAsType()))
                            : each.getKind() == TemplateArgument::Integral
                                ? toString(each.getAsIntegral(), 10)
                                : "other");
  const auto* object = dyn_cast<CXXRecordDecl>(record);
  if (record->isUnion()) traits.emplace_back("union");
  if (object == nullptr || (!object->hasNonTrivialCopyConstructor() &&
                            !object->hasNonTrivialMoveConstructor() && object->hasTrivialDestructor()))
    traits.emplace_back("trivial");
  if (cast_from_.contains(plain_name(*record))) traits.emplace_back("cast_down");
  if (record->isLambda() && has_uncertain_layout(*object)) traits.emplace_back("uncertain_layout");
  return term("record", record->isLambda() ? "closure" : atom(plain_name(*record)), list(arguments),
              list(fields(*record)), list(traits));
}

Terms Types::fields(const RecordDecl& record) {
  const ASTContext& ast = record.getASTContext();
  const ASTRecordLayout& layout = ast.getASTRecordLayout(&record);
  std::multimap<std::uint64_t, Term> parts;
  const auto add = [&](StringRef name, std::uint64_t offset, QualType type) {
    parts.emplace(offset, term("field", atom(name), offset, id(ast, type)));
  };

  // The library builds the value of a node in an array of bytes.
  if (const auto* buffer = dyn_cast<ClassTemplateSpecializationDecl>(&record);
      buffer != nullptr && llvm::is_contained({"__aligned_membuf", "__aligned_buffer"}, buffer->getName()))
    return {term("field", atom("value"), 0, id(ast, buffer->getTemplateArgs()[0].getAsType()))};

  const auto* object = dyn_cast<CXXRecordDecl>(&record);
  if (object != nullptr) {
    if (layout.hasOwnVFPtr()) add("vptr", 0, ast.NullPtrTy);
    for (const CXXBaseSpecifier& base : object->bases())
      if (!base.isVirtual())
        add("base", layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(),
            base.getType());
    for (const CXXBaseSpecifier& base : object->vbases())
      add("base", layout.getVBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity(),
          base.getType());
  }
  for (auto field = record.field_begin(); field != record.field_end();) {
    const StringRef name = field->getName();
    const QualType type = field->getType();
    const unsigned index = field->getFieldIndex();
    const std::uint64_t offset = layout.getFieldOffset(index) / 8;
    if (field->isBitField()) {
      std::uint64_t end = 0;
      for (; field != record.field_end() && field->isBitField(); ++field)
        end = (layout.getFieldOffset(field->getFieldIndex()) + field->getBitWidthValue(ast) + 7) / 8;
      if (end > offset)
        add(name, offset,
            ast.getConstantArrayType(ast.UnsignedCharTy, llvm::APInt(64, end - offset), nullptr,
                                     ArraySizeModifier::Normal, 0));
      continue;
    }
    const LambdaCapture* capture = record.isLambda() ? object->captures_begin() + index : nullptr;
    if (capture == nullptr || capture->capturesVLAType())
      add(name, offset, type);
    else if (capture->capturesVariable())
      add(capture->getCapturedVar()->getName(), offset, type);
    else
      add("this", offset, type->isPointerType() ? ast.getLValueReferenceType(type->getPointeeType()) : type);
    ++field;
  }
  Terms sorted;
  for (auto& [offset, part] : parts) sorted.push_back(std::move(part));
  return sorted;
}

}  // namespace gpupp::reader
