#include "types.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/RecordLayout.h>
#include <llvm/ADT/StringExtras.h>

#include "closures.h"
#include "counterparts.h"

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

static std::string spelling_of(const ASTContext& ast, QualType type) {
  PrintingPolicy policy = ast.getPrintingPolicy();
  policy.AnonymousTagLocations = false;
  policy.SuppressUnwrittenScope = true;
  return type.getAsString(policy);
}

/// C lets two files give one tag different meanings, and C++ programs get away with it.
static std::string members_of(const RecordDecl& definition) {
  const ASTContext& ast = definition.getASTContext();
  if (definition.isInvalidDecl()) return "";
  std::string text = std::to_string(ast.getASTRecordLayout(&definition).getSize().getQuantity());
  for (const FieldDecl* field : definition.fields())
    text += ';' + spelling_of(ast, field->getType().getCanonicalType()) + ' ' + field->getNameAsString();
  return text;
}

const RecordDecl* Types::definition_of(const RecordDecl& record) const {
  if (record.getDefinition() != nullptr) return record.getDefinition();
  const RecordDecl* found = nullptr;
  for (ASTContext* other : sources_) {
    const RecordDecl* definition = other != &record.getASTContext() ? definition_in(*other, record) : nullptr;
    if (definition == nullptr) continue;
    if (found != nullptr && members_of(*found) != members_of(*definition)) return nullptr;
    if (found == nullptr) found = definition;
  }
  return found;
}

std::string Types::identity(const TagDecl& type) const {
  const RecordDecl* definition = isa<RecordDecl>(type) ? definition_of(cast<RecordDecl>(type)) : nullptr;
  const TagDecl& best = definition != nullptr ? *definition : *type.getCanonicalDecl();
  if (shared_name(best).empty()) return std::to_string(reinterpret_cast<std::uintptr_t>(&best));
  return shared_name(best) + ' ' + (definition != nullptr ? members_of(*definition) : "");
}

static bool has_argument(const CXXRecordDecl& record, const CXXRecordDecl& argument) {
  const auto* instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  return instance != nullptr &&
         llvm::any_of(instance->getTemplateArgs().asArray(), [&](const TemplateArgument& each) {
           return each.getKind() == TemplateArgument::Type &&
                  declaresSameEntity(each.getAsType()->getAsCXXRecordDecl(), &argument);
         });
}

void Types::add_wholes(const CXXRecordDecl& derived, const CXXRecordDecl& part, std::int64_t offset) {
  if (has_argument(part, derived)) {
    Whole& known = wholes_.try_emplace(identity(part), Whole{&derived, offset}).first->second;
    if (known.derived != nullptr && (known.offset != offset || identity(*known.derived) != identity(derived)))
      known.derived = nullptr;
  }
  const ASTRecordLayout& layout = part.getASTContext().getASTRecordLayout(&part);
  for (const CXXBaseSpecifier& each : part.bases())
    if (const CXXRecordDecl* base = each.getType()->getAsCXXRecordDecl(); !each.isVirtual())
      add_wholes(derived, *base, offset + layout.getBaseClassOffset(base).getQuantity());
}

void Types::add_cast_to(const CXXRecordDecl& derived) {
  if (derived.isInvalidDecl()) return;
  add_wholes(derived, derived, 0);
  derived.forallBases([&](const CXXRecordDecl* base) {
    cast_from_.insert(plain_name(*base));
    return true;
  });
}

const Types::Whole* Types::whole_of(const RecordDecl& base) const {
  if (wholes_.empty() || !isa<ClassTemplateSpecializationDecl>(base)) return nullptr;
  const auto found = wholes_.find(identity(base));
  return found != wholes_.end() && found->second.derived != nullptr ? &found->second : nullptr;
}

QualType Types::referent(QualType type) const {
  const Whole* whole = type->isRecordType() ? whole_of(*type->getAsRecordDecl()) : nullptr;
  return whole != nullptr && whole->offset == 0 ? QualType(whole->derived->getTypeForDecl(), 0) : type;
}

std::pair<std::size_t, bool> Types::enter(const ASTContext& ast, QualType type) {
  std::size_t& number = known_[type.getAsOpaquePtr()];
  if (number != 0) return {number, false};
  const Type* core = type.getNonReferenceType().getTypePtr();
  while (core != core->getPointeeOrArrayElementType()) core = core->getPointeeOrArrayElementType();
  const std::string key =
      spelling_of(ast, type) + '|' + (core->getAsTagDecl() ? identity(*core->getAsTagDecl()) : "");
  const auto [entry, is_new] = ids_.try_emplace(key, facts_.size() + 1);
  if (is_new) facts_.emplace_back();
  number = entry->second;
  return {number, is_new};
}

void Types::describe(std::size_t number, const ASTContext& ast, QualType type) {
  const TagDecl* tag = type->getBaseElementTypeUnsafe()->getAsTagDecl();
  const bool is_known =
      !type->isIncompleteType() && !type->isFunctionType() && !(tag && tag->isInvalidDecl());
  const Term size =
      is_known && type->isConstantSizeType() ? std::to_string(ast.getTypeSize(type) / 8) : "unknown";
  const Term form = is_known || type->isArrayType() ? shape(ast, type) : "other";
  facts_[number - 1] = term("type", number, atom(spelling_of(ast, type)), size, form);
}

/// The array with another type at the bottom.
static QualType with_element(const ASTContext& ast, QualType array, QualType element) {
  const auto* outer = dyn_cast<ArrayType>(array.getCanonicalType());
  if (outer == nullptr) return element;
  element = with_element(ast, outer->getElementType(), element);
  if (const auto* fixed = dyn_cast<ConstantArrayType>(outer))
    return ast.getConstantArrayType(element, fixed->getSize(), nullptr, ArraySizeModifier::Normal, 0);
  return ast.getIncompleteArrayType(element, ArraySizeModifier::Normal, 0);
}

std::size_t Types::id(const ASTContext& ast, QualType type) {
  const RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  const RecordDecl* definition = record != nullptr ? definition_of(*record) : nullptr;
  if (definition != nullptr && &definition->getASTContext() != &ast) {
    const ASTContext& other = definition->getASTContext();
    return id(other, with_element(other, type, other.getRecordType(definition)));
  }
  Qualifiers dropped;
  type = ast.getUnqualifiedArrayType(type.getCanonicalType(), dropped);
  const auto [number, is_new] = enter(ast, type);
  if (is_new) describe(number, ast, type);
  return number;
}

std::size_t Types::early_id(const RecordDecl& record) {
  const auto [number, is_new] = enter(record.getASTContext(), QualType(record.getTypeForDecl(), 0));
  if (is_new) waiting_.emplace_back(number, &record);
  return number;
}

void Types::complete_from(std::vector<ASTContext*> sources) {
  sources_ = std::move(sources);
  for (const auto& [number, record] : std::exchange(waiting_, {}))
    describe(number, record->getASTContext(), QualType(record->getTypeForDecl(), 0));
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
  if (const Whole* whole = whole_of(*record))
    traits.push_back(term("within", id(ast, QualType(whole->derived->getTypeForDecl(), 0)), whole->offset));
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
