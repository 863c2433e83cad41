// The parts whose header lies in the frame: see passes/part_views.h.

#include "codegen/lower/function.h"
#include "codegen/values/arrays.h"

namespace sprout::codegen {
namespace {

// Jumps to `failure` unless the range is in bounds and splits no character.
void checkTextRange(Emitter& e, const ArrayView& bytes, Reg start, Reg end, BasicBlock failure) {
  const auto failIf = [&](Reg condition) {
    BasicBlock next = e.newBlock();
    e.branch(condition, failure, next, Odds::Unlikely);
    e.enter(next);
  };
  failIf(e.compare(LLVMIntUGT, end, bytes.length()));
  failIf(e.compare(LLVMIntUGT, start, end));
  for (Reg at : {start, end}) {
    e.when(e.compare(LLVMIntULT, at, bytes.length()), Odds::Likely, [&] {
      Reg byte = wordOf(e, bytes.element(at));
      failIf(e.compare(LLVMIntEQ, e.binary(LLVMAnd, byte, e.like(byte, 0xC0)), e.like(byte, 0x80)));
    });
  }
}

}  // namespace

// `expr` is a CopyRange, or a call of the runtime's `slice_text`.
Value FunctionLowering::emitView(const ir::Expr& expr, PartView view) {
  const auto* call = expr.as<ir::Call>();
  const ir::ExprList arguments =
      call != nullptr ? call->arguments : expr.as<ir::IntrinsicCall>()->arguments;
  Temporaries none;
  const Value whole = borrow(*arguments[0], none);
  const ArrayView source(e_, call != nullptr ? fieldOf(e_, whole, 0, 0) : whole);
  Reg start = emitWord(*arguments[1]);
  Reg end = emitWord(*arguments[2]);
  if (call != nullptr) {
    Reg inclusive = e_.resize(emitWord(*arguments[3]), Kind::I32);
    Reg site = emitWord(*arguments[4]);
    Reg writtenEnd = end;
    end = e_.binary(LLVMAdd, end, e_.resize(inclusive, Kind::I64));
    BasicBlock failure = e_.newBlock();
    BasicBlock checked = e_.newBlock();
    checkTextRange(e_, source, start, end, failure);
    e_.jump(checked);
    e_.enter(failure);
    // The runtime finds the same fault, and words the panic.
    e_.callRuntime("slice_text", {source.value().parts[0], start, writtenEnd, inclusive, site},
                   {Kind::Pointer});
    e_.unreachable();
    e_.enter(checked);
  }
  Reg word = source.view(start, end);
  if (view.outlastsMoves) {
    word = e_.unless(source.isPart(), word, [&] { return source.copyRange(start, end).parts[0]; });
  }
  return valueOf(expr.type, {word});
}

}  // namespace sprout::codegen
