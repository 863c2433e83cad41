#include "codegen/lower/arithmetic.h"

#include "frontend/base/support/internal_error.h"

namespace sprout::codegen {
namespace {

using enum ir::BinaryOp;

std::size_t offsetFrom(ir::BinaryOp first, ir::BinaryOp op) {
  return static_cast<std::size_t>(op) - static_cast<std::size_t>(first);
}

Reg applyComparison(Emitter& e, ir::BinaryOp op, ir::TypeKind kind, Reg left, Reg right) {
  constexpr LLVMRealPredicate kFloat[] = {LLVMRealOEQ, LLVMRealUNE, LLVMRealOLT,
                                          LLVMRealOLE, LLVMRealOGT, LLVMRealOGE};
  constexpr LLVMIntPredicate kSigned[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntSLT,
                                          LLVMIntSLE, LLVMIntSGT, LLVMIntSGE};
  constexpr LLVMIntPredicate kUnsigned[] = {LLVMIntEQ,  LLVMIntNE,  LLVMIntULT,
                                            LLVMIntULE, LLVMIntUGT, LLVMIntUGE};
  const std::size_t row = offsetFrom(Equal, op);
  if (ir::isFloat(kind)) return e.compare(kFloat[row], left, right);
  return e.compare(ir::isSigned(kind) ? kSigned[row] : kUnsigned[row], left, right);
}

Reg applyDivision(Emitter& e, ir::BinaryOp op, ir::TypeKind kind, Reg left, Reg right, Span span) {
  e.panicIf(e.compare(LLVMIntEQ, right, e.like(right, 0)), "division_by_zero", span);
  if (!ir::isSigned(kind)) return e.binary(op == Div ? LLVMUDiv : LLVMURem, left, right);
  if (knownInteger(right).value_or(-1) == -1) {
    Reg least = e.like(left, std::uint64_t{1} << (ir::bitWidth(kind) - 1));
    e.panicIf(e.binary(LLVMAnd, e.compare(LLVMIntEQ, right, e.like(right, UINT64_MAX)),
                       e.compare(LLVMIntEQ, left, least)),
              "overflow", span);
  }
  return e.binary(op == Div ? LLVMSDiv : LLVMSRem, left, right);
}

Reg applyShift(Emitter& e, ir::BinaryOp op, ir::TypeKind kind, Reg left, Reg amount, Span span) {
  e.panicIf(e.compare(LLVMIntUGE, amount, e.like(amount, ir::bitWidth(kind))), "shift", span);
  const LLVMOpcode right = ir::isSigned(kind) ? LLVMAShr : LLVMLShr;
  return e.binary(op == ShiftLeft ? LLVMShl : right, left, e.resize(amount, e.kindOf(left)));
}

}  // namespace

Regs withOverflow(Emitter& e, ir::BinaryOp op, const Value& left, const Value& right) {
  constexpr std::string_view kNames[][2] = {{"llvm.uadd.with.overflow", "llvm.sadd.with.overflow"},
                                            {"llvm.usub.with.overflow", "llvm.ssub.with.overflow"},
                                            {"llvm.umul.with.overflow", "llvm.smul.with.overflow"}};
  const ir::TypeKind kind = e.type(left.type).kind;
  return e.intrinsic(kNames[offsetFrom(Add, op)][ir::isSigned(kind) ? 1 : 0], {scalarKind(kind)},
                     {wordOf(e, left), wordOf(e, right)});
}

Reg applyUnary(Emitter& e, ir::UnaryOp op, const Value& operand, Span span) {
  const ir::TypeKind kind = e.type(operand.type).kind;
  Reg bits = wordOf(e, operand);
  if (op == ir::UnaryOp::Not) {
    return kind == ir::TypeKind::Bool ? e.binary(LLVMXor, bits, e.like(bits, 1)) : e.invert(bits);
  }
  if (ir::isFloat(kind)) return e.negateFloat(bits);
  return applyBinary(e, Sub, zeroValue(e, operand.type), operand, span);
}

Reg applyBinary(Emitter& e, ir::BinaryOp op, const Value& left, const Value& right, Span span) {
  const ir::TypeKind kind = e.type(left.type).kind;
  Reg a = wordOf(e, left);
  Reg b = wordOf(e, right);
  if (ir::isComparison(op)) return applyComparison(e, op, kind, a, b);
  if (ir::isFloat(kind)) {
    constexpr LLVMOpcode kFloat[] = {LLVMFAdd, LLVMFSub, LLVMFMul, LLVMFDiv, LLVMFRem};
    return e.binary(kFloat[offsetFrom(Add, op)], a, b);
  }
  switch (op) {
    case Add:
    case Sub:
    case Mul: {
      const Regs result = withOverflow(e, op, left, right);
      e.panicIf(result[1], "overflow", span);
      // A select waits for both sides, and a plain product is often ready sooner than a checked
      // one.
      const bool isScaled = op == Mul && (knownInteger(a) || knownInteger(b));
      return e.isTaken != nullptr && isScaled ? e.binary(LLVMMul, a, b) : result[0];
    }
    case Div:
    case Rem: return applyDivision(e, op, kind, a, b, span);
    case And: return e.binary(LLVMAnd, a, b);
    case Or: return e.binary(LLVMOr, a, b);
    case Xor: return e.binary(LLVMXor, a, b);
    case ShiftLeft:
    case ShiftRight: return applyShift(e, op, kind, a, b, span);
    case WrappingAdd: return e.binary(LLVMAdd, a, b);
    case WrappingSub: return e.binary(LLVMSub, a, b);
    case WrappingMul: return e.binary(LLVMMul, a, b);
    default: internalError("no lowering for operator {}", static_cast<int>(op));
  }
}

Reg applyInRange(Emitter& e, ir::BinaryOp op, const Value& left, const Value& right) {
  constexpr LLVMOpcode kOpcodes[] = {LLVMAdd, LLVMSub, LLVMMul};
  if (op == Div) return e.binary(LLVMSDiv, wordOf(e, left), wordOf(e, right));
  const LLVMOpcode opcode = kOpcodes[offsetFrom(Add, op)];
  return ir::isSigned(e.type(left.type).kind) ? e.exact(opcode, wordOf(e, left), wordOf(e, right))
                                              : e.binary(opcode, wordOf(e, left), wordOf(e, right));
}

Reg applyCast(Emitter& e, const Value& operand, ir::TypeId target) {
  const ir::TypeKind from = e.type(operand.type).kind;
  const ir::TypeKind to = e.type(target).kind;
  const Kind kind = scalarKind(to);
  if (!ir::isScalar(from)) return e.resize(positionOf(e, operand), kind);
  Reg bits = wordOf(e, operand);
  if (from == to) return bits;
  if (ir::isFloat(from) && ir::isFloat(to)) {
    return e.cast(kind == Kind::F64 ? LLVMFPExt : LLVMFPTrunc, bits, kind);
  }
  if (ir::isFloat(from)) {
    return e.intrinsic(ir::isSigned(to) ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                       {kind, scalarKind(from)}, {bits})[0];
  }
  if (ir::isFloat(to)) return e.cast(ir::isSigned(from) ? LLVMSIToFP : LLVMUIToFP, bits, kind);
  return e.resize(bits, kind, ir::isSigned(from));
}

}  // namespace sprout::codegen
