#include "frontend/sema/check/body_checker.h"

namespace sprout::sema {
namespace {

template <class... Kinds>
bool isOneOf(const syntax::Expr& expr) {
  return (std::holds_alternative<Kinds>(expr.node) || ...);
}

}  // namespace

void BodyChecker::checkConstantForm(const Expr& expr) {
  const TypedNode& typed = typing_[expr];
  bool isAllowed =
      isOneOf<syntax::LiteralExpr, syntax::ParenExpr, syntax::TupleExpr, syntax::ArrayExpr,
              syntax::RepeatExpr, syntax::StructExpr, syntax::UnaryExpr, syntax::BinaryExpr,
              syntax::CastExpr, syntax::FieldExpr, syntax::TupleFieldExpr, syntax::IndexExpr>(expr);
  if (const auto* call = expr.as<syntax::CallExpr>())
    isAllowed = typing_[*call->callee].as<VariantId>() != nullptr;
  if (expr.as<syntax::PathExpr>() != nullptr) {
    const bool isFunctionValue =
        typed.type && types_.kind(unifier_.outermost(typed.type)) == ir::TypeKind::Function;
    isAllowed = !isFunctionValue;
  }
  if (!isAllowed) {
    const bool isCall = isOneOf<syntax::CallExpr, syntax::MethodCallExpr>(expr);
    report(Diag::NotConstant, expr.span, "a constant cannot {}",
           isCall ? "call a function" : "hold this")
        .note(
            "it is built from literals, built-in operators, casts, constructors, arrays and other "
            "constants");
    return;
  }
  syntax::forEachChild(&expr, [&](syntax::Node child) {
    if (const auto* operand = std::get_if<const Expr*>(&child)) checkConstantForm(**operand);
  });
}

}  // namespace sprout::sema
