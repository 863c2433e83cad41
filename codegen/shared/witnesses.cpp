#include "codegen/shared/witnesses.h"

#include <fmt/core.h>

#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

// Gives the function that does an operation on a type without parameters.
using Chooser = std::function<Callee(ir::TypeId, const Signature&)>;

Regs callWitness(Emitter& e, ir::TypeId type, ListOf<Reg> arguments, std::vector<Kind> results,
                 const Chooser& choose) {
  Signature signature{.results = std::move(results)};
  for (Reg argument : arguments) signature.parameters.push_back(e.kindOf(argument));
  Reg function = e.on(type).ask(
      e, type, [&](ir::TypeId concrete) { return choose(concrete, signature).function; });
  return e.call({function, e.module().type(signature)}, arguments);
}

Callee doNothing(Unit& unit, const Signature& signature) {
  return unit.helper(fmt::format("witness.nothing.{}", signature.parameters.size()), signature,
                     Inlining::Allowed, [](Emitter& inner) { inner.leave({}); });
}

// Calls glue that does `operate` on the value at its first argument, unless the type is trivial.
void callCounting(Emitter& e, std::string_view role, ir::TypeId type, ListOf<Reg> arguments,
                  void (*operate)(Emitter&, const Value&)) {
  callWitness(e, type, arguments, {}, [&](ir::TypeId concrete, const Signature& signature) {
    if (e.layout(concrete).isTrivial) return doNothing(e.unit, signature);
    return e.unit.glue({role, concrete, signature}, [concrete, operate](Emitter& inner) {
      operate(inner, valueAt(concrete, inner.parameter(0)));
      inner.leave({});
    });
  });
}

void writeVariantReader(Emitter& e, const ir::Layout& layout) {
  Reg address = e.offset(e.parameter(0), layout.tag.offset);
  Reg tag = e.resize(e.load(integerOfBytes(layout.tag.width), address), Kind::I64);
  if (layout.representation == ir::Representation::Tagged) return e.leave({tag});
  Reg variant = e.binary(LLVMSub, tag, e.i64(layout.firstValue));
  Reg isBare = e.compare(LLVMIntULT, variant, e.i64(layout.valueCount));
  e.leave({e.select(isBare, variant, e.i64(layout.payloadVariant))});
}

CellSizer variantSizer(Emitter& e, std::uint32_t variant) {
  return [&e, variant](ir::TypeId type) { return cellSizeOf(e.shape(type), variant); };
}

}  // namespace

Reg WitnessTables::ask(Emitter& /*e*/, ir::TypeId type, const TypeQuery& query) {
  return reader_.lookUp(type, query);
}

Reg WitnessTables::newSlot(Emitter& e, ir::TypeId type) {
  return e.shape(type).isOpaque ? reader_.newSlot(type) : e.unit.fixedLayouts.newSlot(e, type);
}

Reg WitnessTables::fieldAddress(Emitter& e, ir::TypeId type, Reg start, std::uint32_t variant,
                                std::size_t index) {
  Reg offset = ask(e, type, [&](ir::TypeId concrete) {
    return e.i64(e.layout(concrete).variants[variant].fields[index].offset);
  });
  return e.element(start, offset, 1);
}

Reg WitnessTables::elementAddress(Emitter& e, ir::TypeId element, Reg first, Reg index) {
  if (!e.shape(element).isOpaque)
    return e.unit.fixedLayouts.elementAddress(e, element, first, index);
  return e.element(first, e.exact(LLVMMul, index, sizeOf(e, element)), 1);
}

void WitnessTables::retain(Emitter& e, const Value& value) {
  if (e.shape(value.type).isCountedWord()) return retainWord(e, snapshot(e, value));
  callCounting(e, "witness.retain", value.type, {inMemory(e, value).address}, codegen::retain);
}

void WitnessTables::drop(Emitter& e, const Value& value, Reg depth) {
  callCounting(e, "witness.drop", value.type, {inMemory(e, value).address, depth},
               [](Emitter& inner, const Value& subject) {
                 codegen::drop(inner, subject, inner.parameter(1));
               });
}

// Types whose tags work alike share the functions that read and write them.
void WitnessTables::dispatchOnVariant(Emitter& e, const Value& value, std::span<const Case> cases,
                                      BasicBlock otherwise) {
  if (!e.shape(value.type).isOpaque)
    return e.unit.fixedLayouts.dispatchOnVariant(e, value, cases, otherwise);
  const auto choose = [&](ir::TypeId concrete, const Signature& signature) {
    const ir::Layout& layout = e.layout(concrete);
    return e.unit.helper(
        fmt::format("witness.variant.{}.{}.{}.{}.{}", layout.tag.offset, layout.tag.width,
                    layout.firstValue, layout.valueCount, layout.payloadVariant),
        signature, Inlining::Allowed,
        [&layout](Emitter& inner) { writeVariantReader(inner, layout); });
  };
  e.dispatch(callWitness(e, value.type, {value.address}, {Kind::I64}, choose)[0], cases, otherwise);
}

void WitnessTables::setVariant(Emitter& e, Value& value, std::uint32_t variant) {
  if (!e.shape(value.type).isOpaque) return e.unit.fixedLayouts.setVariant(e, value, variant);
  const auto choose = [&](ir::TypeId concrete, const Signature& signature) {
    const std::optional<std::uint64_t> tag = e.shape(concrete).tagFor(variant);
    if (!tag) return doNothing(e.unit, signature);
    const ir::TagSlot slot = e.layout(concrete).tag;
    return e.unit.helper(fmt::format("witness.tag.{}.{}.{}", slot.offset, slot.width, *tag),
                         signature, Inlining::Allowed, [slot, bits = *tag](Emitter& inner) {
                           inner.store(inner.constant(integerOfBytes(slot.width), bits),
                                       inner.offset(inner.parameter(0), slot.offset));
                           inner.leave({});
                         });
  };
  callWitness(e, value.type, {value.address}, {}, choose);
}

Reg WitnessTables::allocate(Emitter& e, CellSize size) {
  return allocateFor(e, size.openType, variantSizer(e, size.variant));
}

void WitnessTables::deallocate(Emitter& e, Reg cell, CellSize size) {
  deallocateFor(e, cell, size.openType, variantSizer(e, size.variant));
}

Reg allocateFor(Emitter& e, ir::TypeId type, const CellSizer& sizer) {
  const auto choose = [&](ir::TypeId concrete, const Signature& signature) {
    const CellSize cell = sizer(concrete);
    return e.unit.helper(fmt::format("witness.allocate.{}.{}", cell.bytes, cell.alignment),
                         signature, Inlining::Allowed,
                         [cell](Emitter& inner) { inner.leave({codegen::allocate(inner, cell)}); });
  };
  return callWitness(e, type, {}, {Kind::Pointer}, choose)[0];
}

void deallocateFor(Emitter& e, Reg cell, ir::TypeId type, const CellSizer& sizer) {
  callWitness(e, type, {cell}, {}, [&](ir::TypeId concrete, const Signature& signature) {
    const CellSize freed = sizer(concrete);
    return e.unit.helper(fmt::format("witness.free.{}.{}", freed.bytes, freed.alignment), signature,
                         Inlining::Allowed, [freed](Emitter& inner) {
                           codegen::deallocate(inner, inner.parameter(0), freed);
                           inner.leave({});
                         });
  });
}

}  // namespace sprout::codegen
