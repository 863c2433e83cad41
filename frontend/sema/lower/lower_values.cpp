// Literals, names, and the expressions that build tuples, arrays and structs.
#include <algorithm>

#include "frontend/ir/clone.h"
#include "frontend/ir/match_type.h"
#include "frontend/sema/lower/lowering.h"

namespace sprout::sema {

ir::Expr* Lowering::lower(const syntax::LiteralExpr& node, const Expr& expr) {
  return literal(node.value, false, typeOf(expr));
}

ir::Expr* Lowering::literal(const syntax::Literal& value, bool negated, TypeId type) {
  if (const auto* text = std::get_if<syntax::StringLiteral>(&value))
    return build_.make(type, ir::Text{text->value});
  if (const auto* bytes = std::get_if<syntax::ByteStringLiteral>(&value))
    return build_.make(type, ir::Text{bytes->value});
  const auto* real = std::get_if<syntax::FloatLiteral>(&value);
  if (ir::isAbstract(types_.kind(type))) {
    // A literal of the library's `T: Number`.
    const TypeId widest = real != nullptr ? ir::kF64 : negated ? ir::kI64 : ir::kU64;
    return build_.make(type, ir::Cast{literal(value, negated, widest)});
  }
  return build_.make(type, ir::Scalar{real != nullptr ? floatBits(*real, types_.kind(type), negated)
                                                      : integerBits(value, negated)});
}

ir::Expr* Lowering::lower(const syntax::PathExpr& /*node*/, const Expr& expr) {
  const TypedNode& typed = typing_[expr];
  if (const auto* variable = typed.as<VariableId>()) return build_.read(localOf(*variable));
  if (const auto* id = typed.as<ir::ConstantId>()) return constant(*id, expr);
  const auto* instance = typed.as<ir::Instance>();
  const bool isConstant = instance != nullptr && program_.functions[instance->function].isConstant;
  if (types_.kind(typed.type) == ir::TypeKind::Function && !isConstant) return functionValue(expr);
  return apply(typed, typed.type, {});
}

ir::Expr* Lowering::constant(ir::ConstantId id, const Expr& use) {
  const ir::Expr* value = context_.constantValue(id, use.span);
  if (value == nullptr) context_.lacksConstant = true;
  if (value != nullptr && value->is<ir::Scalar>()) return build_.make(value->type, value->node);
  const ir::Constant& declared = program_.constants[id];
  if (value == nullptr || !types_[declared.type].hasParameter)
    return build_.make(typeOf(use), ir::ConstantUse{id});

  // The engines store one value for each constant, so a generic one is built where it is used.
  std::vector<TypeId> arguments(program_.impls[declared.impl].generics.size());
  ir::matchType(types_, declared.type, typeOf(use), arguments);
  std::ranges::replace(arguments, TypeId(), ir::kUnit);
  const ir::Body generic{.root = program_.arena.make(*value)};
  return ir::cloneBody(program_, generic, types_.list(arguments)).root;
}

ir::Expr* Lowering::lower(const syntax::TupleExpr& node, const Expr& expr) {
  return build_.construct(typeOf(expr), 0, lowerAll(node.elements));
}

ir::Expr* Lowering::lower(const syntax::ArrayExpr& node, const Expr& expr) {
  return build_.make(typeOf(expr), ir::ArrayLiteral{build_.list(lowerAll(node.elements))});
}

ir::Expr* Lowering::lower(const syntax::RepeatExpr& node, const Expr& expr) {
  const ir::ExprList operands = build_.list({lower(*node.value), lower(*node.count)});
  return build_.make(typeOf(expr), ir::IntrinsicCall{ir::Intrinsic::Repeat,
                                                     types_.list(argumentsOf(expr)), operands});
}

ir::Expr* Lowering::lower(const syntax::RangeExpr& node, const Expr& expr) {
  if (node.high == nullptr) return build_.construct(typeOf(expr), 0, {lower(*node.low)});
  return build_.call(ir::KnownFunction::NewRange, {},
                     {lower(*node.low), lower(*node.high), build_.boolean(node.inclusive)});
}

ir::Expr* Lowering::lower(const syntax::StructExpr& node, const Expr& expr) {
  const VariantId variant = *typing_[expr].as<VariantId>();
  const ir::ExprList fields = program_.arena.list<ir::Expr*>(
      program_.data[variant.data].variants[variant.index].fields.size());
  SmallVector<std::uint32_t> positions;
  bool isInOrder = node.base == nullptr;
  bool isAllPlain = node.base == nullptr || isPlain(*node.base);
  for (const syntax::FieldInit& field : node.fields) {
    const std::uint32_t position = *findField(items_, variant, field.name.symbol);
    isInOrder = isInOrder && position == positions.size();
    isAllPlain = isAllPlain && isPlain(*field.value);
    positions.add(position);
  }

  // Fields are evaluated in the order written, but a Construct takes them in the order declared.
  Statements statements;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    ir::Expr* value = lower(*node.fields[index].value);
    const bool mayWait = isInOrder || isAllPlain || value->is<ir::Scalar>();
    fields[positions[index]] = mayWait ? value : build_.read(hold(value, statements));
  }
  if (node.base != nullptr) {
    const ExprMaker base = share(*node.base, statements);
    for (std::uint32_t index = 0; index < fields.size(); ++index) {
      if (fields[index] == nullptr) fields[index] = build_.field(base(), index);
    }
  }
  return build_.block(statements, build_.make(typeOf(expr), ir::Construct{variant.index, fields}));
}

}  // namespace sprout::sema
