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
  if (isStaticObject(expr)) return copyOut(expr);
  return ArrayView::ofElements(e_, expr.type, literal.elements.size(),
                               [&](std::size_t i) { return emit(*literal.elements[i]); });
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Closure& closure) {
  return e_.unit.convention.makeClosure(e_, expr, emitAll(closure.captures));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::MakeDyn& made) {
  return makeDyn(e_, expr.type, made.number, emit(*made.value));
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Unary& unary) {
  return valueOf(expr.type, {applyUnary(e_, unary.op, emit(*unary.operand), expr.span)});
}

Reg FunctionLowering::emitOperator(const ir::Expr& expr, const ir::Binary& binary) {
  const Value left = emit(*binary.left);
  const Value right = emit(*binary.right);
  if (inRange_.contains(&expr)) return applyInRange(e_, binary.op, left, right);
  return applyBinary(e_, binary.op, left, right, expr.span);
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Binary& binary) {
  Reg result = emitOperator(expr, binary);
  return valueOf(expr.type, {ir::isComparison(binary.op) ? e_.resize(result, Kind::I8) : result});
}

Value FunctionLowering::lower(const ir::Expr& expr, const ir::Cast& cast) {
  return valueOf(expr.type, {applyCast(e_, emit(*cast.operand), expr.type)});
}

}  // namespace sprout::codegen
