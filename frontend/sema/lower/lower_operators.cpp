#include "frontend/sema/analysis/variant_numbers.h"
#include "frontend/sema/lower/lowering.h"

namespace sprout::sema {
namespace {

ir::BinaryOp builtInOperator(syntax::BinaryOp op) {
  using enum ir::BinaryOp;
  constexpr ir::BinaryOp kOperators[] = {
      Add, Sub, Mul,   Div,      Rem,  ShiftLeft, ShiftRight, And,
      Xor, Or,  Equal, NotEqual, Less, LessEqual, Greater,    GreaterEqual};
  static_assert(std::size(kOperators) == static_cast<std::size_t>(syntax::BinaryOp::And));
  return kOperators[static_cast<std::size_t>(op)];
}

ir::KnownFunction comparisonMember(syntax::BinaryOp op) {
  switch (op) {
    case syntax::BinaryOp::Less: return ir::KnownFunction::Less;
    case syntax::BinaryOp::LessEqual: return ir::KnownFunction::LessEqual;
    case syntax::BinaryOp::Greater: return ir::KnownFunction::Greater;
    case syntax::BinaryOp::GreaterEqual: return ir::KnownFunction::GreaterEqual;
    default: return ir::KnownFunction::Equal;
  }
}

bool hasIndexStep(const syntax::Expr& place) {
  const syntax::Expr* base = stepBase(place);
  return base != nullptr && (place.as<syntax::IndexExpr>() != nullptr || hasIndexStep(*base));
}

}  // namespace

bool Lowering::hasBuiltInOperators(TypeId type) {
  return ir::isScalar(types_.kind(type)) || isInClass(program_, type, ir::KnownTrait::Number);
}

ir::Expr* Lowering::callOperator(ir::KnownTrait trait, ir::Items<ir::Expr*> operands) {
  SmallVector<TypeId> types;
  for (const ir::Expr* operand : operands) types.add(operand->type);
  return build_.call(program_.traits[program_.known(trait)].members.front(), types, operands);
}

ir::Expr* Lowering::lower(const syntax::UnaryExpr& node, const Expr& expr) {
  const bool isNegation = node.op == syntax::UnaryOp::Negate;
  if (const syntax::Literal* number = numberLiteral(*node.operand);
      number != nullptr && isNegation) {
    return literal(*number, true, typeOf(expr));
  }
  ir::Expr* operand = lower(*node.operand);
  if (!hasBuiltInOperators(operand->type)) return callOperator(ir::KnownTrait::Neg, {operand});
  return build_.make(operand->type,
                     ir::Unary{isNegation ? ir::UnaryOp::Negate : ir::UnaryOp::Not, operand});
}

ir::Expr* Lowering::lower(const syntax::BinaryExpr& node, const Expr& /*expr*/) {
  ir::Expr* left = lower(*node.left);
  ir::Expr* right = lower(*node.right);
  if (node.op == syntax::BinaryOp::And) return build_.branch(left, right, build_.boolean(false));
  if (node.op == syntax::BinaryOp::Or) return build_.branch(left, build_.boolean(true), right);
  return binary(node.op, left, right);
}

ir::Expr* Lowering::binary(syntax::BinaryOp op, ir::Expr* left, ir::Expr* right) {
  if (hasBuiltInOperators(left->type) && hasBuiltInOperators(right->type))
    return build_.binary(builtInOperator(op), left, right);
  if (const auto trait = operatorTrait(op)) return callOperator(*trait, {left, right});
  ir::Expr* result = build_.call(comparisonMember(op), {left->type}, {left, right});
  return op == syntax::BinaryOp::NotEqual ? build_.negation(result) : result;
}

ir::Expr* Lowering::lower(const syntax::CastExpr& node, const Expr& expr) {
  ir::Expr* operand = lower(*node.operand);
  if (operand->type != typeOf(expr) && hasNumberedVariants(program_, operand->type)) {
    operand = numberOfVariant(program_, build_, operand, context_.constantValue);
    if (operand == nullptr) {
      context_.lacksConstant = true;
      operand = build_.integer(0);
    }
  }
  return operand->type == typeOf(expr) ? operand : build_.make(typeOf(expr), ir::Cast{operand});
}

ir::Expr* Lowering::lower(const syntax::AssignExpr& node, const Expr& /*expr*/) {
  if (node.op == syntax::BinaryOp::Add) {
    if (ir::Expr* appended = appendFormatted(node.target->withoutParens(), *node.value))
      return appended;
  }
  Statements statements;
  ir::Expr* value = lower(*node.value);
  if (node.op) {
    update(node.target->withoutParens(), *node.op, value, statements);
  } else {
    assign(node.target->withoutParens(), value, statements);
  }
  return statements.size() == 1 && statements[0]->type == ir::kUnit ? statements[0]
                                                                    : build_.block(statements);
}

void Lowering::assign(const Expr& target, ir::Expr* value, Statements& out) {
  if (target.as<syntax::WildcardExpr>() != nullptr) {
    out.add(value);
  } else if (const auto* tuple = target.as<syntax::TupleExpr>()) {
    Operands parts;
    if (const auto* written = value->as<ir::Construct>()) {
      for (ir::Expr* field : written->fields) parts.add(build_.read(hold(field, out)));
    } else {
      SmallVector<ir::Pattern*> bindings;
      for (const TypeId type : types_[value->type].arguments) {
        const ir::LocalId part = build_.temporary(type);
        bindings.add(build_.binding(part));
        parts.add(build_.read(part));
      }
      bind(build_.variant(value->type, 0, bindings), value, out);
    }
    for (std::size_t index = 0; index < parts.size(); ++index)
      assign(tuple->elements[index]->withoutParens(), parts[index], out);
  } else if (!passesThroughMap(target)) {
    out.add(build_.assign(reach(target, out), value));
  } else {
    ir::Expr* held = build_.read(hold(value, out));
    holdIndices(target, out);
    const bool isSorted =
        isMapStep(target) && program_.is(typeOf(*stepBase(target)), ir::KnownData::SortedMap);
    ir::Expr* store =
        isMapStep(target)
            ? build_.call(isSorted ? ir::KnownFunction::SortedInsert : ir::KnownFunction::MapInsert,
                          argumentsOf(*stepBase(target)),
                          {build_.lend(reach(*stepBase(target), out)), indexOperand(target), held})
            : build_.assign(reach(target, out), held);
    out.add(store);
  }
}

void Lowering::update(const Expr& target, syntax::BinaryOp op, ir::Expr* value, Statements& out) {
  const TypeId type = typeOf(target);
  const bool isBuiltIn = hasBuiltInOperators(type) && hasBuiltInOperators(value->type);
  const bool isText = program_.is(type, ir::KnownData::String) && value->type == type;
  const bool isIndexed = hasIndexStep(target);
  // The value comes first, which only an Update and the simplest call see to by themselves.
  if (isBuiltIn ? passesThroughMap(target) : !isText || isIndexed)
    value = build_.read(hold(value, out));
  ir::Expr* place = changedPlace(target, out);
  if (isBuiltIn) {
    out.add(build_.make(ir::kUnit, ir::Update{builtInOperator(op), place, value}));
  } else if (isText) {
    out.add(build_.call(ir::KnownFunction::PushText, {}, {build_.lend(place), value}));
  } else if (isIndexed) {
    const ir::LocalId reached = hold(build_.lend(place), out);
    out.add(build_.assign(build_.read(reached), binary(op, build_.read(reached), value)));
  } else {
    out.add(build_.assign(place, binary(op, lower(target), value)));
  }
}

}  // namespace sprout::sema
