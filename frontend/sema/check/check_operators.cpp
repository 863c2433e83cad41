#include <array>

#include "frontend/ir/predicates.h"
#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {

using ir::KnownTrait;
using ir::TypeId;

TypeId BodyChecker::infer(const syntax::UnaryExpr& node, ExprContext context) {
  if (node.op == syntax::UnaryOp::Not) {
    const TypeId type = check(*node.operand);
    if (type != ir::kBool)
      requirements_.add(type, context.expr.span, NeedsNumber{KnownTrait::Integer, true, "!"});
    return type;
  }
  if (const syntax::Literal* literal = numberLiteral(*node.operand)) {
    return literalType(*literal, true, context.expr.span, context.expected);
  }
  const TypeId type = check(*node.operand);
  if (!isNumeric(type)) {
    return operatorResult(predicateOn(types_, type, program_.known(KnownTrait::Neg)),
                          context.expr.span, "-", false);
  }
  requirements_.addTrait(type, context.expr.span, KnownTrait::Neg, "-");
  return type;
}

TypeId BodyChecker::infer(const syntax::BinaryExpr& node, ExprContext /*context*/) {
  if (node.op == syntax::BinaryOp::And || node.op == syntax::BinaryOp::Or) {
    check(*node.left, ir::kBool);
    checkBranch(*node.right, ir::kBool);
    return ir::kBool;
  }
  const TypeId operands = checkRightOperand(node.op, node.opSpan, check(*node.left), *node.right);
  return node.op >= syntax::BinaryOp::Equal ? ir::kBool : operands;
}

TypeId BodyChecker::checkRightOperand(syntax::BinaryOp op, Span opSpan, TypeId left,
                                      const Expr& right, bool assigns) {
  const std::string_view spelling = syntax::spelling(op);
  if (const auto trait = operatorTrait(op))
    return checkArithmetic(*trait, opSpan, spelling, left, right, assigns);
  if (op == syntax::BinaryOp::ShiftLeft || op == syntax::BinaryOp::ShiftRight) {
    requirements_.add(left, opSpan, NeedsNumber{KnownTrait::Integer, false, spelling});
    requirements_.add(check(right), right.span, NeedsNumber{KnownTrait::Integer, false, spelling});
    return left;
  }
  if (check(right, left) == ir::kError) return ir::kError;
  const TypeId type = unifier_.outermost(left);
  if (op == syntax::BinaryOp::BitAnd || op == syntax::BinaryOp::BitOr ||
      op == syntax::BinaryOp::BitXor) {
    requirements_.add(type, opSpan, NeedsNumber{KnownTrait::Integer, true, spelling});
  } else if (!ir::isNumber(types_.kind(type))) {
    const bool isEquality = op == syntax::BinaryOp::Equal || op == syntax::BinaryOp::NotEqual;
    requirements_.addTrait(type, opSpan, isEquality ? KnownTrait::Eq : KnownTrait::Ord, spelling);
  }
  return type;
}

bool BodyChecker::isNumeric(TypeId type) {
  type = unifier_.outermost(type);
  return unifier_.isLiteral(type) || isInClass(program_, type, KnownTrait::Number);
}

TypeId BodyChecker::checkArithmetic(KnownTrait name, Span opSpan, std::string_view spelling,
                                    TypeId left, const Expr& right, bool assigns) {
  const ir::TraitId trait = program_.known(name);
  const auto between = [&](TypeId operand) {
    return ir::TraitRef{trait, types_.list(std::array{unifier_.outermost(left), operand})};
  };
  const bool mayDiffer = obligations_.search().takesOtherOperand(trait, left);
  TypeId operand = check(right, mayDiffer ? TypeId() : left);
  if (mayDiffer) {
    if (unifier_.isUnknown(unifier_.outermost(operand), Unknown::Any)) obligations_.hurry(operand);
    const bool isUnknown = unifier_.isUnknown(unifier_.outermost(operand), Unknown::Any);
    const bool takesLeft = isNumeric(left)
                               ? isUnknown || isNumeric(operand)
                               : isUnknown && !obligations_.search().find(between(left)).empty();
    if (takesLeft) operand = coerce(operand, left, right.span);
  }
  if (operand == ir::kError) return ir::kError;
  if (isNumeric(left) && isNumeric(operand)) return unifier_.outermost(left);
  return operatorResult(between(operand), opSpan, spelling, assigns);
}

TypeId BodyChecker::operatorResult(ir::TraitRef trait, Span span, std::string_view spelling,
                                   bool assigns) {
  obligations_.require({trait}, span, spelling);
  const ir::AssociatedTypeId output = program_.traits[trait.trait].associatedTypes.front();
  // Operands of an unknown type may have only the result to learn it from.
  if (!assigns && !unifier_.isUnknown(unifier_.outermost(trait.self()), Unknown::Any))
    return obligations_.project(trait, output, span);
  obligations_.require({trait, output, trait.self()}, span,
                       assigns ? program_.arena.text(fmt::format("{}=", spelling)) : spelling);
  return trait.self();
}

TypeId BodyChecker::infer(const syntax::AssignExpr& node, ExprContext context) {
  if (!node.op) {
    // Where a condition is expected, `==` was meant, and that is the one mistake.
    const bool isCondition = context.expected == ir::kBool;
    check(*node.value, isCondition ? check(*node.target) : checkAssignee(*node.target));
    return ir::kUnit;
  }
  const TypeId target = check(*node.target);
  if (target != ir::kError) checkChangeable(*node.target, "assign to");
  checkRightOperand(*node.op, node.opSpan, target, *node.value, true);
  return ir::kUnit;
}

TypeId BodyChecker::checkAssignee(const Expr& target) {
  const Expr& bare = target.withoutParens();
  TypeId& type = typing_.exprs[bare.id].type;
  if (bare.as<syntax::WildcardExpr>() != nullptr) return type = unifier_.fresh();
  if (const auto* tuple = bare.as<syntax::TupleExpr>()) {
    SmallVector<TypeId> fields;
    for (const Expr* element : tuple->elements) fields.add(checkAssignee(*element));
    // A `..` among them would stand for any number of fields.
    if (types_[types_.tuple(fields)].hasError) return type = ir::kError;
    return type = types_.tuple(fields);
  }
  if (bare.as<syntax::RangeExpr>() != nullptr || bare.as<syntax::ArrayExpr>() != nullptr ||
      bare.as<syntax::StructExpr>() != nullptr) {
    report(Diag::NotAPlace, bare.span, "the left of `=` must be a place, `_`, or a tuple of those")
        .help("take other values apart with `let` or `match`");
    return type = ir::kError;
  }
  if (check(bare) == ir::kError) return type;
  // Whether such a variable is assigned only once is checked after lowering.
  const auto* id = typing_[bare].as<VariableId>();
  if (id == nullptr || !typing_.variables[*id].isAssignedLater || !isInReach(*id))
    checkChangeable(bare, "assign to");
  return type;
}

TypeId BodyChecker::infer(const syntax::CastExpr& node, ExprContext context) {
  const TypeId target = typeResolver().resolve(*node.type);
  if (isDyn(target)) return check(*node.operand, target);
  const bool isClosure = node.operand->withoutParens().as<syntax::ClosureExpr>() != nullptr;
  const TypeId source = check(*node.operand, isClosure ? target : TypeId());
  // No value converts to a type that is not a scalar, so such a cast can only name its type.
  const ir::TypeKind kind = types_.kind(target);
  const bool converts =
      ir::isScalar(kind) || kind == ir::TypeKind::Parameter || kind == ir::TypeKind::Variable;
  if (!converts || (diverges_ && unifier_.isUnknown(unifier_.outermost(source), Unknown::Any)))
    unifier_.unify(source, target);
  // A bare integer literal takes the target's type, if it can.
  if (numberLiteral(*node.operand) != nullptr && unifier_.isUnknown(source, Unknown::Integer))
    unifier_.unify(source, target == ir::kChar ? ir::kU8 : target);
  requirements_.add(source, context.expr.span, NeedsCastTo{target});
  return target;
}

}  // namespace sprout::sema
