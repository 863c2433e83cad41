#include "frontend/sema/check/typing.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdlib>
#include <string>

#include "frontend/ir/predicates.h"

namespace sprout::sema {

std::optional<std::uint32_t> findField(const Items& items, VariantId owner, Symbol name) {
  const ir::Variant& variant = items.program.data[owner.data].variants[owner.index];
  if (variant.style != ir::FieldStyle::Positional) return items.members.field(owner, name);
  const std::string_view digits = items.text(name);
  std::uint32_t index = 0;
  const bool isNumber = std::from_chars(digits.begin(), digits.end(), index).ec == std::errc();
  return isNumber && index < variant.fields.size() ? std::optional(index) : std::nullopt;
}

const syntax::Expr* stepBase(const syntax::Expr& expr) {
  if (const auto* field = expr.as<syntax::FieldExpr>()) return &field->base->withoutParens();
  if (const auto* field = expr.as<syntax::TupleFieldExpr>()) return &field->base->withoutParens();
  const auto* index = expr.as<syntax::IndexExpr>();
  if (index == nullptr || index->index->as<syntax::RangeExpr>() != nullptr) return nullptr;
  return &index->base->withoutParens();
}

const syntax::Expr& placeRoot(const syntax::Expr& expr) {
  const syntax::Expr* root = &expr.withoutParens();
  while (const syntax::Expr* base = stepBase(*root)) root = base;
  return *root;
}

const syntax::Literal* numberLiteral(const syntax::Expr& expr) {
  const auto* literal = expr.withoutParens().as<syntax::LiteralExpr>();
  const bool isNumber =
      literal != nullptr && (std::holds_alternative<syntax::IntegerLiteral>(literal->value) ||
                             std::holds_alternative<syntax::FloatLiteral>(literal->value));
  return isNumber ? &literal->value : nullptr;
}

bool isRest(const syntax::Pattern& pattern) {
  const auto* name = pattern.as<syntax::NamePattern>();
  const syntax::Pattern* inner = name != nullptr ? name->subpattern : &pattern;
  return inner != nullptr && inner->as<syntax::RestPattern>() != nullptr;
}

syntax::PatternList keyAndValue(const syntax::Pattern& pattern) {
  const auto* tuple = pattern.as<syntax::TuplePattern>();
  const bool isPair = tuple != nullptr && tuple->elements.size() == 2 &&
                      !isRest(*tuple->elements[0]) && !isRest(*tuple->elements[1]);
  return isPair ? tuple->elements : syntax::PatternList();
}

std::vector<VariableId> variablesOf(const Typing& typing, const syntax::Pattern& pattern) {
  if (const auto* choice = pattern.as<syntax::OrPattern>())
    return variablesOf(typing, *choice->alternatives.front());
  std::vector<VariableId> found;
  if (const auto* id = typing[pattern].as<VariableId>()) found.push_back(*id);
  syntax::forEachChild(&pattern, [&](syntax::Node child) {
    const auto* part = std::get_if<const syntax::Pattern*>(&child);
    if (part == nullptr) return;
    for (const VariableId id : variablesOf(typing, **part)) found.push_back(id);
  });
  return found;
}

bool isInClass(const ir::Program& program, ir::TypeId type, ir::KnownTrait numbers) {
  const ir::TypeKind kind = program.types.kind(type);
  if (ir::isAbstract(kind)) return ir::hasBound(program, type, program.known(numbers));
  switch (numbers) {
    case ir::KnownTrait::Integer: return ir::isInteger(kind);
    case ir::KnownTrait::Signed: return ir::isSigned(kind);
    case ir::KnownTrait::Float: return ir::isFloat(kind);
    default: return ir::isNumber(kind);
  }
}

std::optional<ir::KnownTrait> operatorTrait(syntax::BinaryOp op) {
  switch (op) {
    case syntax::BinaryOp::Add: return ir::KnownTrait::Add;
    case syntax::BinaryOp::Subtract: return ir::KnownTrait::Sub;
    case syntax::BinaryOp::Multiply: return ir::KnownTrait::Mul;
    case syntax::BinaryOp::Divide: return ir::KnownTrait::Div;
    case syntax::BinaryOp::Remainder: return ir::KnownTrait::Rem;
    default: return std::nullopt;
  }
}

std::uint64_t floatBits(const syntax::FloatLiteral& literal, ir::TypeKind kind, bool negated) {
  // Unlike std::from_chars, these give infinity or zero for a literal out of range.
  const std::string text = (negated ? "-" : "") + std::string(literal.digits);
  if (kind == ir::TypeKind::F32)
    return std::bit_cast<std::uint32_t>(std::strtof(text.c_str(), nullptr));
  return std::bit_cast<std::uint64_t>(std::strtod(text.c_str(), nullptr));
}

}  // namespace sprout::sema
