#include "codegen/lower/element_ranges.h"

namespace sprout::codegen {
namespace {

// Runs `combine(so far, element)` over the elements that the function's two parameters name.
template <class Combine>
Regs foldElements(Emitter& e, ir::TypeId type, ListOf<Reg> start, Combine combine) {
  Regs first(start);
  first.add(e.i64(0));
  const Cycle cycle = e.beginCycle(first);
  Reg index = cycle.values[start.size()];
  const Value element = valueAt(type, e.element(e.parameter(0), index, e.layout(type).size));
  Regs next = combine(cycle.values, wordOf(e, element));
  next.add(e.exact(LLVMAdd, index, e.i64(1)));
  e.when(e.compare(LLVMIntSLT, next[start.size()], e.parameter(1)), Odds::Even,
         [&] { e.repeat(cycle, next); });
  return next;
}

void writeExactRange(Emitter& e, ir::TypeId type) {
  const bool isSigned = ir::isSigned(e.type(type).kind);
  Reg first = wordOf(e, valueAt(type, e.parameter(0)));
  const Kind kind = e.kindOf(first);
  const Regs ends = foldElements(e, type, {first, first}, [&](const Regs& soFar, Reg element) {
    Regs wider = e.intrinsic(isSigned ? "llvm.smin" : "llvm.umin", {kind}, {soFar[0], element});
    wider.add(e.intrinsic(isSigned ? "llvm.smax" : "llvm.umax", {kind}, {soFar[1], element})[0]);
    return wider;
  });
  e.leave({e.resize(ends[0], Kind::I64, isSigned), e.resize(ends[1], Kind::I64, isSigned)});
}

// AVX2 has no minimum of 64-bit numbers, so this gathers their bits. The highest bit of a signed
// number that differs from the one below it gives its magnitude.
void writeRoughRange(Emitter& e, ir::TypeId type) {
  const bool isSigned = ir::isSigned(e.type(type).kind);
  Reg bits = foldElements(e, type, {e.i64(0)}, [&](const Regs& soFar, Reg element) {
    if (isSigned) element = e.binary(LLVMXor, element, e.binary(LLVMShl, element, e.i64(1)));
    Regs gathered;
    gathered.add(e.binary(LLVMOr, soFar[0], element));
    return gathered;
  })[0];
  e.leave({isSigned ? e.invert(bits) : e.i64(0), bits});
}

}  // namespace

void allowWideVectors(Emitter& e) {
  e.module().addAttribute(e.function(), "target-features", "+avx2");
}

Reg hasWideVectors(Emitter& e) {
  Reg flag = e.module().externalGlobal("sprout_has_avx2", sizeof(std::uint64_t), Access::ReadOnly);
  return e.compare(LLVMIntNE, e.load(Kind::I64, flag), e.i64(0));
}

Interval rangeOfElements(Emitter& e, const Value& first, Reg count) {
  const auto write = [type = first.type](Emitter& inner) {
    allowWideVectors(inner);
    const bool isWord = inner.layout(type).size == bytesOf(Kind::I64);
    (isWord ? writeRoughRange : writeExactRange)(inner, type);
  };
  const Signature signature{{Kind::Pointer, Kind::I64}, {Kind::I64, Kind::I64}};
  const Regs ends = e.call(e.unit.glue({"range", first.type, signature, Inlining::Never}, write),
                           {first.address, count});
  return {ends[0], ends[1]};
}

}  // namespace sprout::codegen
