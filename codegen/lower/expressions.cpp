#include "codegen/lower/arithmetic.h"
#include "codegen/lower/function.h"
#include "codegen/values/arrays.h"
#include "codegen/values/dyn_values.h"

namespace sprout::codegen {

Value FunctionLowering::emit(const ir::Expr& expr) {
  if (e_.isDead()) return poisonValue(e_, expr.type);
  const FunctionDebugInfo::Visit visit(debug_.get(), expr);
  Value value = std::visit([&](const auto& node) { return lower(expr, node); }, expr.node);
  return e_.isDead() ? poisonValue(e_, expr.type) : value;
}

std::vector<Value> FunctionLowering::emitAll(ir::ExprList list) {
  std::vector<Value> values;
  values.reserve(list.size());
  for (const ir::Expr* expr : list) values.push_back(emit(*expr));
  return values;
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Scalar& scalar) {
  return valueOf(expr.type, {e_.constant(scalarKind(e_.type(expr.type).kind), scalar.bits)});
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Text& /*text*/) {
  return copyOut(expr);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::ConstantUse& /*use*/) {
  return copyOut(expr);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Construct& record) {
  if (isStaticObject(expr)) return copyOut(expr);
  const std::vector<Value> fields = emitAll(record.fields);
  const CellSize size = cellSizeOf(e_.shape(expr.type), record.variant);
  return construct(e_, expr.type, record.variant, fields,
                   size.bytes != 0 ? spares_.obtain(size) : nullptr);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::ArrayLiteral& literal) {
  if (function_.stackArrays.contains(&expr)) return emitStackArray(expr);
  if (isStaticObject(expr)) return copyOut(expr);
  return ArrayView::ofElements(e_, expr.type, literal.elements.size(),
                               [&](std::size_t i) { return emit(*literal.elements[i]); });
}

Value FunctionLowering::emitStackArray(const ir::Expr& expr) {
  if (const auto* literal = expr.as<ir::ArrayLiteral>()) {
    const ArrayView array = ArrayView::onStack(e_, expr.type, literal->elements.size());
    array.fill(literal->elements.size(),
               [&](std::size_t i) { return emit(*literal->elements[i]); });
    return array.value();
  }
  const ir::ExprList repeated = expr.as<ir::IntrinsicCall>()->arguments;
  const std::uint64_t length = repeated[1]->as<ir::Scalar>()->bits;
  const ArrayView array = ArrayView::onStack(e_, expr.type, length);
  array.fill(length, emit(*repeated[0]));
  return array.value();
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Closure& closure) {
  return e_.unit.convention.makeClosure(e_, expr, emitAll(closure.captures));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::MakeDyn& made) {
  return makeDyn(e_, expr.type, made.number, emit(*made.value));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Unary& unary) {
  const Value operand = emit(*unary.operand);
  if (inRange_.contains(&expr)) {
    return valueOf(expr.type,
                   {applyInRange(e_, ir::BinaryOp::Sub, zeroValue(e_, expr.type), operand)});
  }
  return valueOf(expr.type, {applyUnary(e_, unary.op, operand, expr.span)});
}

Reg FunctionLowering::emitOperator(const ir::Expr& expr, const ir::Binary& binary) {
  const Value left = emit(*binary.left);
  return applyOperator(expr, binary.op, left, emit(*binary.right));
}

Reg FunctionLowering::applyOperator(const ir::Expr& expr, ir::BinaryOp op, const Value& left,
                                    const Value& right) {
  if (inRange_.contains(&expr)) return applyInRange(e_, op, left, right);
  return applyBinary(e_, op, left, right, expr.span);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Binary& binary) {
  Reg result = emitOperator(expr, binary);
  return valueOf(expr.type, {ir::isComparison(binary.op) ? e_.resize(result, Kind::I8) : result});
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Cast& cast) {
  return valueOf(expr.type, {applyCast(e_, emit(*cast.operand), expr.type)});
}

}  // namespace sprout::codegen
