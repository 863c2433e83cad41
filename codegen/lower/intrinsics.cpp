#include "codegen/lower/intrinsics.h"

#include "codegen/lower/arithmetic.h"
#include "codegen/values/arrays.h"
#include "codegen/values/counting.h"

namespace sprout::codegen {
namespace {

class IntrinsicLowering {
 public:
  IntrinsicLowering(Emitter& e, const ir::Expr& expr, std::span<const Value> operands)
      : e_(e), expr_(expr), call_(*expr.as<ir::IntrinsicCall>()), operands_(operands) {}

  Value run() {
    using enum ir::Intrinsic;
    switch (call_.intrinsic) {
      case Length: return result(array(0).length());
      case WithCapacity: return ArrayView::withCapacity(e_, expr_.type, word(0)).value();
      case Repeat:
        return ArrayView::repeat(e_, expr_.type, operands_[0], word(1), expr_.span).value();
      case Reserve: array(0).reserve(word(1)); break;
      case Push: array(0).push(operands_[1]); break;
      case TakeLast: return takeLast();
      case AppendRange: array(0).appendRange(array(1), word(2), word(3)); break;
      case CopyRange: return array(0).copyRange(word(1), word(2));
      case Shorten: array(0).shorten(word(1)); break;
      case SwapElements: swapElements(); break;
      case MoveElement: array(0).moveElement(word(1), word(2)); break;
      case Replace: return exchange(operands_[0], operands_[1]);
      case Swap: swap(operands_[0], operands_[1]); break;
      case Vacant: return zeroValue(e_, expr_.type);
      case SharedNew: return newShared();
      case SharedGet: return copy(e_, sharedValue());
      case SharedReplace: return exchange(sharedValue(), operands_[1]);
      case AddOverflows: return overflows(ir::BinaryOp::Add);
      case SubOverflows: return overflows(ir::BinaryOp::Sub);
      case MulOverflows: return overflows(ir::BinaryOp::Mul);
      case WrappingAdd: return result(e_.binary(LLVMAdd, word(0), word(1)));
      case WrappingSub: return result(e_.binary(LLVMSub, word(0), word(1)));
      case WrappingMul: return result(e_.binary(LLVMMul, word(0), word(1)));
      case FoldedMultiply: return foldedMultiply();
      case CountOnes: return countBits("llvm.ctpop", {word(0)});
      case LeadingZeros: return countBits("llvm.ctlz", {word(0), e_.constant(Kind::I1, 0)});
      case TrailingZeros: return countBits("llvm.cttz", {word(0), e_.constant(Kind::I1, 0)});
      case RotateLeft:
        return result(named("llvm.fshl", {word(0), word(0), e_.resize(word(1), resultKind())}));
      case Abs: return result(named("llvm.fabs", {word(0)}));
      case Sqrt: return result(named("llvm.sqrt", {word(0)}));
      case Floor: return result(named("llvm.floor", {word(0)}));
      case Ceil: return result(named("llvm.ceil", {word(0)}));
      case Trunc: return result(named("llvm.trunc", {word(0)}));
      case Round: return result(named("llvm.round", {word(0)}));
      case Reinterpret: return result(e_.reinterpret(word(0), resultKind()));
      case BlackBox: return blackBox();
      case SizeOf: return result(sizeOf(e_, call_.typeArguments[0]));
      case AlignOf: return result(alignmentOf(e_, call_.typeArguments[0]));
      case CallerSite: return result(e_.site(expr_.span));
    }
    return {expr_.type};
  }

 private:
  Reg word(std::size_t operand) { return wordOf(e_, operands_[operand]); }
  ArrayView array(std::size_t operand) { return {e_, operands_[operand]}; }
  Value result(Reg bits) { return valueOf(expr_.type, {bits}); }
  Kind resultKind() { return e_.shape(expr_.type).parts[0].kind; }

  Reg named(std::string_view name, ListOf<Reg> arguments) {
    return e_.intrinsic(name, {e_.kindOf(arguments[0])}, arguments)[0];
  }

  Value countBits(std::string_view name, ListOf<Reg> arguments) {
    return result(e_.resize(named(name, arguments), Kind::I64));
  }

  Value overflows(ir::BinaryOp op) {
    return result(e_.resize(withOverflow(e_, op, operands_[0], operands_[1])[1], Kind::I8));
  }

  Value foldedMultiply() {
    Reg product =
        e_.binary(LLVMMul, e_.resize(word(0), Kind::I128), e_.resize(word(1), Kind::I128));
    Reg high = e_.binary(LLVMLShr, product, e_.like(product, 64));
    return result(e_.binary(LLVMXor, e_.resize(product, Kind::I64), e_.resize(high, Kind::I64)));
  }

  Value exchange(const Value& place, const Value& value) {
    Value old = snapshot(e_, place);
    store(e_, value, place.address);
    return old;
  }

  void swap(const Value& first, const Value& second) {
    store(e_, exchange(first, snapshot(e_, second)), second.address);
  }

  // Tasks use a `Cell` in order, but each has its slot to itself.
  bool isUsedInOrder(ir::TypeId shared) {
    return e_.unit.mono.hasThreads &&
           !e_.unit.mono.program.is(e_.type(shared).arguments[0], ir::KnownData::TaskSlot);
  }

  Value newShared() {
    Reg cell = allocate(e_, cellSizeOf(e_.shape(expr_.type), 0));
    if (isUsedInOrder(expr_.type)) e_.callRuntime("note_new_cell", {cell});
    return construct(e_, expr_.type, 0, operands_, cell);
  }

  Value sharedValue() {
    if (isUsedInOrder(operands_[0].type)) e_.callRuntime("await_cell", {word(0)});
    return fieldOf(e_, operands_[0], 0, 0);
  }

  Value takeLast() {
    ArrayView items = array(0);
    Reg last = e_.exact(LLVMSub, items.length(), e_.i64(1));
    items.unshare();
    items.setLength(last);
    return snapshot(e_, items.element(last));
  }

  void swapElements() {
    ArrayView items = array(0);
    items.checkIndex(word(1), expr_.span);
    items.checkIndex(word(2), expr_.span);
    items.unshare();
    swap(items.element(word(1)), items.element(word(2)));
  }

  Value blackBox() {
    const Value hidden = inMemory(e_, operands_[0]);
    e_.obscure(hidden.address);
    return snapshot(e_, hidden);
  }

  Emitter& e_;
  const ir::Expr& expr_;
  const ir::IntrinsicCall& call_;
  std::span<const Value> operands_;
};

}  // namespace

Value applyIntrinsic(Emitter& e, const ir::Expr& expr, std::span<const Value> operands) {
  return IntrinsicLowering(e, expr, operands).run();
}

}  // namespace sprout::codegen
