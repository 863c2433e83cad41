#include "codegen/values/values.h"

#include <algorithm>

#include "frontend/base/support/internal_error.h"

namespace sprout::codegen {
namespace {

using ir::Representation;

constexpr std::uint64_t kLargestVisibleCopy = 1024;  // In bytes.

std::size_t partAt(const Shape& shape, std::uint64_t offset) {
  const auto covers = [&](const Part& part) { return part.covers(offset); };
  const auto found = std::ranges::find_if(shape.parts, covers);
  if (found == shape.parts.end()) internalError("no part of a value holds byte {}", offset);
  return found - shape.parts.begin();
}

Reg readPart(Emitter& e, const Value& value, std::size_t index) {
  if (value.address == nullptr) return value.parts[index];
  const Part& part = e.shape(value.type).parts[index];
  return e.load(part.kind, e.offset(value.address, part.offset), part.alias);
}

Reg readBits(Emitter& e, const Value& value, std::uint64_t offset, Kind kind) {
  const Shape& shape = e.shape(value.type);
  if (shape.isInMemory) {
    return e.load(kind, e.offset(value.address, offset), e.unit.shapes.aliases().value);
  }
  const std::size_t index = partAt(shape, offset);
  Reg bits = readPart(e, value, index);
  if (const std::uint64_t skipped = offset - shape.parts[index].offset) {
    bits = e.reinterpret(bits, integerOfBytes(bytesOf(shape.parts[index].kind)));
    bits = e.binary(LLVMLShr, bits, e.like(bits, 8 * skipped));
  }
  return e.reinterpret(bits, kind);
}

// The bits must still be zero.
void writeBits(Emitter& e, Value& value, std::uint64_t offset, Reg bits) {
  if (value.address != nullptr) return e.store(bits, e.offset(value.address, offset));
  const Shape& shape = e.shape(value.type);
  const std::size_t index = partAt(shape, offset);
  const Part& part = shape.parts[index];
  Reg& whole = value.parts[index];
  if (offset == part.offset && LLVMIsNull(whole) != 0) {
    whole = e.reinterpret(bits, part.kind);
    return;
  }
  const Kind integer = integerOfBytes(bytesOf(part.kind));
  Reg shifted = e.binary(LLVMShl, e.reinterpret(bits, integer),
                         e.constant(integer, 8 * (offset - part.offset)));
  whole = e.reinterpret(e.binary(LLVMOr, e.reinterpret(whole, integer), shifted), part.kind);
}

void writeField(Emitter& e, Value& owner, std::uint32_t variant, std::size_t index,
                const Value& field) {
  if (owner.address != nullptr) {
    return initialise(e, field,
                      e.on(owner.type).fieldAddress(e, owner.type, owner.address, variant, index));
  }
  const std::uint64_t offset = e.layout(owner.type).variants[variant].fields[index].offset;
  const std::vector<Part>& parts = e.shape(field.type).parts;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    writeBits(e, owner, offset + parts[i].offset, readPart(e, field, i));
  }
}

// LLVM would split a copy that it can see into one for each field, at a cost that grows much faster
// than the value.
void copyOutOfLine(Emitter& e, Reg target, Reg source, std::uint64_t size) {
  const auto write = [](Emitter& inner) {
    inner.copyBytes(inner.parameter(0), inner.parameter(1), inner.parameter(2), 1);
    inner.leave({});
  };
  const Signature signature{{Kind::Pointer, Kind::Pointer, Kind::I64}};
  e.call(e.unit.helper("copy_large.spr", signature, Inlining::Never, write),
         {target, source, e.i64(size)});
}

void storeParts(Emitter& e, const Value& value, Reg address, bool hasAliasClass) {
  const Shape& shape = e.shape(value.type);
  if (!shape.isOpaque && shape.layout.size > kLargestVisibleCopy) {
    return copyOutOfLine(e, address, value.address, shape.layout.size);
  }
  if (shape.isInMemory) {
    return e.copyBytes(address, value.address, sizeOf(e, value.type),
                       shape.isOpaque ? 1 : shape.layout.alignment);
  }
  for (std::size_t i = 0; i < shape.parts.size(); ++i) {
    const Part& part = shape.parts[i];
    e.store(readPart(e, value, i), e.offset(address, part.offset),
            hasAliasClass ? part.alias : AliasClass{});
  }
}

Reg tagOf(Emitter& e, const Value& value) {
  const ir::TagSlot tag = e.layout(value.type).tag;
  return readBits(e, value, tag.offset, integerOfBytes(tag.width));
}

void dispatchOnCell(Emitter& e, const Value& boxed, std::span<const Case> cases,
                    BasicBlock otherwise) {
  const ir::TagSlot tag = e.layout(boxed.type).tag;
  if (tag.width == 0 || cases.empty()) return e.jump(cases.empty() ? otherwise : cases[0].target);
  Reg address = e.offset(wordOf(e, boxed), tag.offset);
  e.dispatch(e.load(integerOfBytes(tag.width), address, e.unit.shapes.aliases().value), cases,
             otherwise);
}

// For Boxed and Niche types: first tells the bare variants from the others, then looks closer.
void dispatchInTwoSteps(Emitter& e, const Value& value, std::span<const Case> cases,
                        BasicBlock otherwise) {
  const Shape& shape = e.shape(value.type);
  const ir::Layout& layout = shape.layout;
  const bool isBoxed = layout.representation == Representation::Boxed;
  const std::uint64_t first = isBoxed ? 0 : layout.firstValue;
  std::vector<Case> bare;
  std::vector<Case> full;
  for (const Case& one : cases) {
    if (shape.isBare(one.value)) bare.push_back({first + one.value, one.target});
    if (!shape.isBare(one.value)) full.push_back(one);
  }
  const bool hasAllBare = bare.size() == shape.bareVariants;
  const bool hasAllFull = full.size() == layout.variants.size() - shape.bareVariants;
  const Value word = isBoxed ? snapshot(e, value) : value;
  Reg number = isBoxed ? word.parts[0] : tagOf(e, value);
  if (full.empty()) return e.dispatch(number, bare, otherwise);

  const auto onBare = [&] { e.dispatch(number, bare, hasAllBare ? nullptr : otherwise); };
  const auto onFull = [&] {
    if (!isBoxed) return e.jump(full[0].target);
    dispatchOnCell(e, word, full, hasAllFull ? nullptr : otherwise);
  };
  if (shape.bareVariants == 0) return onFull();
  Reg isFull = nullptr;
  if (isBoxed) {
    isFull = isObject(e, word);
  } else if (shape.bareVariants == 1) {
    isFull = e.compare(LLVMIntNE, number, e.like(number, first + shape.lastBareVariant));
  } else {
    Reg variant = e.binary(LLVMSub, number, e.like(number, first));
    isFull = e.compare(LLVMIntUGE, variant, e.like(number, layout.valueCount));
  }
  e.either(isFull, Odds::Even, onFull, onBare);
}

template <class Wanted>
std::vector<Case> casesFor(Emitter& e, const ir::Layout& layout, Wanted wanted) {
  std::vector<Case> cases;
  for (std::uint32_t variant = 0; variant < layout.variants.size(); ++variant) {
    if (wanted(variant)) cases.push_back({variant, e.newBlock()});
  }
  return cases;
}

void fillCases(Emitter& e, std::span<const Case> cases,
               const std::function<void(std::uint32_t)>& body, BasicBlock done) {
  for (const Case& one : cases) e.fill(one.target, [&] { body(one.value); }, done);
  e.enter(done);
}

}  // namespace

Reg FixedLayouts::newSlot(Emitter& e, ir::TypeId type) {
  const Shape& shape = e.shape(type);
  const bool isOnePart =
      shape.parts.size() == 1 && bytesOf(shape.parts[0].kind) == shape.layout.size;
  return isOnePart ? e.stackSlot(shape.parts[0].kind)
                   : e.stackSlot(shape.layout.size, shape.layout.alignment);
}

Reg FixedLayouts::fieldAddress(Emitter& e, ir::TypeId type, Reg start, std::uint32_t variant,
                               std::size_t index) {
  return e.offset(start, e.layout(type).variants[variant].fields[index].offset);
}

void FixedLayouts::setVariant(Emitter& e, Value& value, std::uint32_t variant) {
  const Shape& shape = e.shape(value.type);
  if (const auto tag = shape.tagFor(variant)) {
    const ir::TagSlot slot = shape.layout.tag;
    writeBits(e, value, slot.offset, e.constant(integerOfBytes(slot.width), *tag));
  }
}

void FixedLayouts::dispatchOnVariant(Emitter& e, const Value& value, std::span<const Case> cases,
                                     BasicBlock otherwise) {
  if (e.layout(value.type).representation == Representation::Tagged) {
    return e.dispatch(tagOf(e, value), cases, otherwise);
  }
  dispatchInTwoSteps(e, value, cases, otherwise);
}

Value valueOf(ir::TypeId type, ListOf<Reg> parts) { return {type, nullptr, Regs(parts)}; }

Value zeroValue(Emitter& e, ir::TypeId type) {
  const Shape& shape = e.shape(type);
  if (shape.isInMemory) {
    const Value zero = newVariable(e, type);
    e.intrinsic("llvm.memset", {Kind::Pointer, Kind::I64},
                {zero.address, e.constant(Kind::I8, 0), sizeOf(e, type), e.constant(Kind::I1, 0)});
    return zero;
  }
  Value zero{type};
  for (const Part& part : shape.parts) zero.parts.add(e.constant(part.kind, 0));
  return zero;
}

Value poisonValue(Emitter& e, ir::TypeId type) {
  if (e.shape(type).isInMemory) return valueAt(type, e.poison(Kind::Pointer));
  Value poison{type};
  for (const Part& part : e.shape(type).parts) poison.parts.add(e.poison(part.kind));
  return poison;
}

Value newVariable(Emitter& e, ir::TypeId type) {
  return valueAt(type, e.on(type).newSlot(e, type));
}

Reg sizeOf(Emitter& e, ir::TypeId type) {
  return e.on(type).ask(e, type, [&](ir::TypeId known) { return e.i64(e.layout(known).size); });
}

Reg alignmentOf(Emitter& e, ir::TypeId type) {
  return e.on(type).ask(e, type,
                        [&](ir::TypeId known) { return e.i64(e.layout(known).alignment); });
}

Reg wordOf(Emitter& e, const Value& value) { return readPart(e, value, 0); }

Value snapshot(Emitter& e, const Value& value) {
  if (value.address == nullptr) return value;
  const Shape& shape = e.shape(value.type);
  if (shape.isInMemory) {
    const Value copy = newVariable(e, value.type);
    store(e, value, copy.address);
    return copy;
  }
  Value loaded{value.type};
  for (std::size_t i = 0; i < shape.parts.size(); ++i) loaded.parts.add(readPart(e, value, i));
  return loaded;
}

Value inMemory(Emitter& e, const Value& value) {
  if (value.address != nullptr) return value;
  const Value variable = newVariable(e, value.type);
  initialise(e, value, variable.address);
  return variable;
}

void store(Emitter& e, const Value& value, Reg address) { storeParts(e, value, address, true); }

void initialise(Emitter& e, const Value& value, Reg address) {
  storeParts(e, value, address, false);
}

void addKinds(const Shape& shape, std::vector<Kind>& kinds) {
  if (shape.isInMemory) kinds.push_back(Kind::Pointer);
  for (const Part& part : shape.parts) kinds.push_back(part.kind);
}

void addArgument(Emitter& e, const Value& value, Regs& arguments) {
  const Shape& shape = e.shape(value.type);
  if (shape.isInMemory) arguments.add(value.address);
  for (std::size_t i = 0; i < shape.parts.size(); ++i) arguments.add(readPart(e, value, i));
}

Value takeArgument(Emitter& e, ir::TypeId type, std::span<const Reg>& arguments) {
  const Shape& shape = e.shape(type);
  const std::span<const Reg> taken = arguments.first(shape.isInMemory ? 1 : shape.parts.size());
  arguments = arguments.subspan(taken.size());
  return shape.isInMemory ? valueAt(type, taken[0]) : Value{type, nullptr, Regs(taken)};
}

Value fieldOf(Emitter& e, const Value& owner, std::uint32_t variant, std::size_t index) {
  const ir::Layout& layout = e.layout(owner.type);
  const ir::FieldLayout& field = layout.variants[variant].fields[index];
  Reg start = layout.representation == Representation::Boxed ? wordOf(e, owner) : owner.address;
  if (start != nullptr)
    return valueAt(field.type, e.on(owner.type).fieldAddress(e, owner.type, start, variant, index));
  Value value{field.type};
  for (const Part& part : e.shape(field.type).parts) {
    value.parts.add(readBits(e, owner, field.offset + part.offset, part.kind));
  }
  return value;
}

Value construct(Emitter& e, ir::TypeId type, std::uint32_t variant, std::span<const Value> fields,
                Reg cell) {
  const Shape& shape = e.shape(type);
  const ir::Layout& layout = shape.layout;
  const bool isBoxed = layout.representation == Representation::Boxed;
  if (isBoxed && cell == nullptr) return valueOf(type, {e.constant(Kind::Pointer, variant)});

  Value value = valueAt(type, cell);
  if (isBoxed) {
    e.store(e.constant(Kind::I32, 1), cell);
  } else {
    value = shape.isInMemory ? newVariable(e, type) : zeroValue(e, type);
  }
  if (layout.representation != Representation::Record) e.on(type).setVariant(e, value, variant);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].type) writeField(e, value, variant, i, fields[i]);
  }
  return isBoxed ? valueOf(type, {cell}) : value;
}

Reg isObject(Emitter& e, const Value& counted) {
  const std::uint32_t highest = e.shape(counted.type).lastBareVariant;
  return e.compare(highest == 0 ? LLVMIntNE : LLVMIntUGT, wordOf(e, counted),
                   e.constant(Kind::Pointer, highest));
}

void dispatchOnVariant(Emitter& e, const Value& value, std::span<const Case> cases,
                       BasicBlock otherwise) {
  const ir::Layout& layout = e.layout(value.type);
  if (cases.size() == layout.variants.size()) otherwise = nullptr;
  if (layout.representation == Representation::Record) {
    e.jump(cases.empty() ? otherwise : cases[0].target);
  } else {
    e.on(value.type).dispatchOnVariant(e, value, cases, otherwise);
  }
}

void forVariant(Emitter& e, const Value& value, const std::function<bool(std::uint32_t)>& wanted,
                const std::function<void(std::uint32_t)>& body) {
  const ir::Layout& layout = e.layout(value.type);
  if (layout.representation == Representation::Record) return body(0);
  const std::vector<Case> cases = casesFor(e, layout, wanted);
  BasicBlock done = e.newBlock();
  dispatchOnVariant(e, value, cases, done);
  fillCases(e, cases, body, done);
}

void forCell(Emitter& e, const Value& boxed, const std::function<void(std::uint32_t)>& body) {
  const Shape& shape = e.shape(boxed.type);
  if (shape.layout.tag.width == 0) return body(shape.layout.payloadVariant);
  const std::vector<Case> cases =
      casesFor(e, shape.layout, [&](std::uint32_t variant) { return !shape.isBare(variant); });
  dispatchOnCell(e, boxed, cases, nullptr);
  fillCases(e, cases, body, e.newBlock());
}

Reg positionOf(Emitter& e, const Value& value) {
  const bool hasTag = e.layout(value.type).representation == Representation::Tagged;
  return hasTag ? tagOf(e, value) : e.i64(0);
}

}  // namespace sprout::codegen
