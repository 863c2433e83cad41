#include "codegen/values/counting.h"

#include <algorithm>

#include <fmt/core.h>

#include "codegen/values/arrays.h"
#include "codegen/values/closures.h"
#include "codegen/values/dyn_values.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

using ir::Representation;

constexpr std::uint64_t kMaxDropDepth = 128;

bool holdsTrivialElements(Emitter& e, ir::TypeId type) {
  return e.type(type).kind == ir::TypeKind::Array && e.layout(e.type(type).element()).isTrivial;
}

Reg loadCount(Emitter& e, Reg object) {
  return e.load(Kind::I32, object, e.unit.shapes.aliases().count);
}

Reg storeSum(Emitter& e, Reg object, Reg count, Reg change) {
  Reg sum = e.binary(LLVMAdd, count, change);
  e.store(sum, object, e.unit.shapes.aliases().count);
  return sum;
}

// Gives the new count. This is `addToCount` of runtime/memory/heap.h.
Reg addToCount(Emitter& e, Reg object, std::int64_t change) {
  Reg count = loadCount(e, object);
  Reg step = e.constant(Kind::I32, change);
  if (!e.unit.mono.hasThreads) return storeSum(e, object, count, step);
  Merge merge;
  Reg staticBit = e.binary(LLVMAnd, count, e.like(count, runtime::kStaticCount));
  e.when(e.compare(LLVMIntNE, staticBit, e.like(count, 0)), Odds::Even,
         [&] { e.jump(merge, {count}); });
  Reg flag = e.module().externalGlobal("sprout_runs_tasks", sizeof(bool), Access::Writable);
  Reg runsTasks = e.load(Kind::I8, flag, e.unit.shapes.aliases().freeList);
  e.either(
      e.compare(LLVMIntNE, runsTasks, e.like(runsTasks, 0)), Odds::Even,
      [&] { e.jump(merge, {e.addAtomically(step, object)}); },
      [&] { e.jump(merge, {storeSum(e, object, count, step)}); });
  const Regs merged = e.enter(merge);
  return merged.empty() ? count : merged[0];
}

// Gives up a reference that was not the last, or is to an array that shares its elements. Gives
// the new count.
Reg releaseOne(Emitter& e, const Value& counted) {
  Reg object = wordOf(e, counted);
  Reg count = addToCount(e, object, -1);
  if (e.type(counted.type).kind == ir::TypeKind::Array && e.unit.partTypes.contains(counted.type)) {
    e.when(e.compare(LLVMIntEQ, count, e.like(count, runtime::kLinked)), Odds::Unlikely,
           [&] { e.callRuntime("array_unlink", {object}, {}, RuntimeRole::SlowPath); });
  }
  return count;
}

template <class OnLast>
void release(Emitter& e, const Value& counted, OnLast onLast) {
  e.when(isObject(e, counted), Odds::Even, [&] {
    if (!e.unit.mono.hasThreads)
      return e.either(isUnique(e, counted), Odds::Even, onLast, [&] { releaseOne(e, counted); });
    // Other threads may give up their references between the test and the subtraction.
    Merge merge;
    e.either(
        isUnique(e, counted), Odds::Even, [&] { e.jump(merge, {e.constant(Kind::I32, 0)}); },
        [&] { e.jump(merge, {releaseOne(e, counted)}); });
    for (Reg left : e.enter(merge))
      e.when(e.compare(LLVMIntEQ, left, e.like(left, 0)), Odds::Even, onLast);
  });
}

// The positions of the fields that are not trivial.
SmallVector<std::size_t> countedFields(Emitter& e, ir::TypeId type, std::uint32_t variant) {
  SmallVector<std::size_t> positions;
  const std::span<const ir::FieldLayout> fields = e.layout(type).variants[variant].fields;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (!e.layout(fields[i].type).isTrivial) positions.add(i);
  }
  return positions;
}

template <class Visit>
void forCountedFields(Emitter& e, const Value& value, Visit visit) {
  forVariant(
      e, value,
      [&](std::uint32_t variant) { return !countedFields(e, value.type, variant).empty(); },
      [&](std::uint32_t variant) {
        for (const std::size_t i : countedFields(e, value.type, variant)) {
          visit(fieldOf(e, value, variant, i));
        }
      });
}

Value asBytes(Emitter& e, const Value& counted) {
  return valueOf(e.unit.mono.program.types.array(ir::kU8), {wordOf(e, counted)});
}

// A String, say, is retained and dropped by the glue of its one field, which serves all arrays
// of trivial elements.
Value unwrapped(Emitter& e, const Value& value) {
  if (holdsTrivialElements(e, value.type)) return asBytes(e, value);
  if (e.layout(value.type).representation != Representation::Record) return value;
  const SmallVector<std::size_t> fields = countedFields(e, value.type, 0);
  return fields.size() == 1 ? unwrapped(e, fieldOf(e, value, 0, fields[0])) : value;
}

// Calls glue that takes the value and perhaps a depth. `write` gets both.
template <class Write>
void callGlue(Emitter& e, std::string_view role, const Value& value, Reg depth, Write write) {
  Glue glue{role, value.type};
  addKinds(e.shape(value.type), glue.signature.parameters);
  Regs arguments;
  addArgument(e, value, arguments);
  if (depth != nullptr) {
    glue.signature.parameters.push_back(Kind::I64);
    arguments.add(depth);
  }
  const auto writeBody = [type = value.type, write](Emitter& inner) {
    const Regs parameters = inner.parameters();
    std::span<const Reg> rest = parameters;
    const Value subject = takeArgument(inner, type, rest);
    write(inner, subject, rest.empty() ? nullptr : rest[0]);
    inner.leave({});
  };
  e.call(e.unit.glue(glue, writeBody), arguments);
}

void writeRetain(Emitter& e, const Value& value, Reg /*depth*/) {
  if (e.shape(value.type).isCountedWord()) return retainWord(e, value);
  forCountedFields(e, value, [&](const Value& field) { retain(e, field); });
}

// A last field of the same type is followed in a loop, so a list takes no depth at all.
void destroyCells(Emitter& e, ir::TypeId type, Reg depth) {
  const Cycle cycle = e.beginCycle({e.parameter(0)});
  const Value boxed = valueOf(type, {cycle.values[0]});
  forCell(e, boxed, [&](std::uint32_t variant) {
    std::vector<Value> fields;
    for (const std::size_t i : countedFields(e, type, variant)) {
      fields.push_back(fieldOf(e, boxed, variant, i));
    }
    const bool continues = !fields.empty() && fields.back().type == type;
    for (const Value& field : std::span(fields).first(fields.size() - (continues ? 1 : 0))) {
      drop(e, field, depth);
    }
    const Value next = continues ? snapshot(e, fields.back()) : Value{};
    deallocate(e, cycle.values[0], cellSizeOf(e.shape(type), variant));
    if (continues) release(e, next, [&] { e.repeat(cycle, next.parts); });
  });
}

void destroyElements(Emitter& e, ir::TypeId type, Reg depth) {
  const ArrayView array(e, valueOf(type, {e.parameter(0)}));
  array.dropElements(e.i64(0), array.length(), depth);
  e.callRuntime("array_free", {e.parameter(0)});
}

void destroy(Emitter& e, const Value& counted, Reg depth);

// The cell's own glue watches the depth.
void destroyDynCell(Emitter& e, ir::TypeId type) {
  forDynCase(e, type, e.parameter(0), [&](std::size_t position) {
    const ir::TypeId cell = e.unit.mono.dynCases[type][position].cell;
    destroy(e, valueOf(cell, {e.parameter(0)}), e.parameter(1));
  });
  e.leave({});
}

void destroy(Emitter& e, const Value& counted, Reg depth) {
  const ir::TypeId type = counted.type;
  const Representation form = e.layout(type).representation;
  Reg object = wordOf(e, counted);
  if (holdsTrivialElements(e, type)) {
    e.callRuntime("array_free", {object});
    return;
  }
  const auto write = [type, form](Emitter& inner) {
    if (form == Representation::Dyn) return destroyDynCell(inner, type);
    writeDestroy(inner, inner.layout(type).mayNestDeeply, [&](Reg left) {
      (form == Representation::Array ? destroyElements : destroyCells)(inner, type, left);
    });
  };
  const Callee callee =
      form == Representation::Function
          ? destroyerOf(e, object)
          : e.unit.glue({"destroy", type, destroySignature(), Inlining::Never}, write);
  e.call(callee, {object, depth != nullptr ? depth : e.i64(kMaxDropDepth)});
}

void writeDrop(Emitter& e, const Value& value, Reg depth) {
  if (e.shape(value.type).isCountedWord()) {
    release(e, value, [&] { destroy(e, value, depth); });
  } else {
    forCountedFields(e, value, [&](const Value& field) { drop(e, field, depth); });
  }
}

void writeCellCopy(Emitter& e, ir::TypeId type) {
  const Value shared = valueOf(type, {e.parameter(0)});
  forCell(e, shared, [&](std::uint32_t variant) {
    const CellSize size = cellSizeOf(e.shape(type), variant);
    Reg cell = allocate(e, size);
    e.copyBytes(cell, e.parameter(0), e.i64(size.bytes), size.alignment);
    e.store(e.constant(Kind::I32, 1), cell);
    for (const std::size_t i : countedFields(e, type, variant)) {
      retain(e, fieldOf(e, shared, variant, i));
    }
    releaseShared(e, shared);
    e.leave({cell});
  });
}

Reg freeListHead(Emitter& e, CellSize size) {
  Reg lists = e.module().externalGlobal("sprout_free_lists",
                                        runtime::kSizeClasses * sizeof(runtime::FreeCell*),
                                        e.unit.privateAccess());
  return e.offset(lists, size.bytes / runtime::kSizeStep * sizeof(runtime::FreeCell*));
}

void writeAllocate(Emitter& e, CellSize size) {
  const AliasClass alias = e.unit.shapes.aliases().freeList;
  Reg head = freeListHead(e, size);
  Reg cell = e.load(Kind::Pointer, head, alias);
  Reg floor =
      e.module().externalGlobal("sprout_list_floor", sizeof(std::uintptr_t), Access::ReadOnly);
  e.when(e.compare(LLVMIntULE, cell, e.load(Kind::Pointer, floor)), Odds::Unlikely, [&] {
    e.leave(e.callRuntime("refill", {e.i64(size.bytes / runtime::kSizeStep)}, {Kind::Pointer},
                          RuntimeRole::SlowPath));
  });
  e.store(e.load(Kind::Pointer, cell), head, alias);
  e.leave({cell});
}

}  // namespace

void retain(Emitter& e, const Value& value) {
  if (e.layout(value.type).isTrivial) return;
  const Value counted = unwrapped(e, value);
  e.on(counted.type).retain(e, counted);
}

void FixedLayouts::retain(Emitter& e, const Value& value) {
  const Shape& shape = e.shape(value.type);
  if (!shape.isCountedWord()) return callGlue(e, "retain", value, nullptr, writeRetain);
  const Value word = snapshot(e, value);
  if (LLVMIsConstant(word.parts[0]) != 0) return retainWord(e, word);
  // Retaining differs between types only in which words are no address.
  callGlue(e, "retain", shape.lastBareVariant == 0 ? asBytes(e, word) : word, nullptr, writeRetain);
}

void retainWord(Emitter& e, const Value& counted) {
  e.when(isObject(e, counted), Odds::Even, [&] {
    Reg object = wordOf(e, counted);
    Reg count = addToCount(e, object, 1);
    e.when(e.compare(LLVMIntEQ, count, e.like(count, 0)), Odds::Unlikely, [&] {
      e.callRuntime("count_overflow", {}, {}, RuntimeRole::Panics);
      e.unreachable();
    });
  });
}

Value copy(Emitter& e, const Value& value) {
  Value result = snapshot(e, value);
  retain(e, result);
  return result;
}

void drop(Emitter& e, const Value& value, Reg depth) {
  if (e.layout(value.type).isTrivial) return;
  const Value counted = unwrapped(e, value);
  e.on(counted.type).drop(e, counted, depth != nullptr ? depth : e.i64(kMaxDropDepth));
}

void FixedLayouts::drop(Emitter& e, const Value& value, Reg depth) {
  callGlue(e, "release", value, e.layout(value.type).mayNestDeeply ? depth : nullptr, writeDrop);
}

Signature destroySignature() { return {{Kind::Pointer, Kind::I64}}; }

void writeDestroy(Emitter& e, bool mayNestDeeply, const std::function<void(Reg)>& dropParts) {
  Reg depth = e.parameter(1);
  if (mayNestDeeply) {
    // The runtime hands its `context` back, which is thus the new depth.
    e.when(e.compare(LLVMIntEQ, depth, e.i64(0)), Odds::Unlikely, [&] {
      e.callRuntime("destroy_deep", {e.parameter(0), e.function(), e.i64(kMaxDropDepth)});
      e.leave({});
    });
    depth = e.binary(LLVMSub, depth, e.i64(1));
  }
  dropParts(depth);
  e.leave({});
}

Reg isUnique(Emitter& e, const Value& counted) {
  return e.compare(LLVMIntEQ, loadCount(e, wordOf(e, counted)), e.constant(Kind::I32, 1));
}

void releaseShared(Emitter& e, const Value& boxed) {
  if (e.unit.mono.hasThreads) return drop(e, boxed);
  addToCount(e, wordOf(e, boxed), -1);
}

Value unshareCell(Emitter& e, const Value& place) {
  const ir::TypeId type = place.type;
  const Value boxed = snapshot(e, place);
  Reg cell = e.unless(e.invert(isUnique(e, boxed)), boxed.parts[0], [&] {
    const Signature signature{{Kind::Pointer}, {Kind::Pointer}};
    Reg copier = e.on(type).ask(e, type, [&](ir::TypeId concrete) {
      const auto write = [concrete](Emitter& inner) { writeCellCopy(inner, concrete); };
      return e.unit.glue({"unshare", concrete, signature, Inlining::Never}, write).function;
    });
    Reg own = e.call({copier, e.module().type(signature)}, boxed.parts)[0];
    store(e, valueOf(type, {own}), place.address);
    return own;
  });
  return valueOf(type, {cell});
}

CellSize cellSizeOf(const Shape& shape, std::uint32_t variant) {
  const ir::Layout& layout = shape.layout;
  if (layout.representation != Representation::Boxed) return {};
  return {layout.variants[variant].cellSize,
          std::max<std::uint64_t>(layout.variants[variant].cellAlignment, runtime::kSizeStep),
          shape.openType, shape.openType ? variant : 0};
}

Reg allocate(Emitter& e, CellSize size) { return e.on(size.openType).allocate(e, size); }

void deallocate(Emitter& e, Reg cell, CellSize size) {
  e.on(size.openType).deallocate(e, cell, size);
}

Reg FixedLayouts::allocate(Emitter& e, CellSize size) {
  if (!runtime::isSmall(size.bytes, size.alignment)) {
    return e.callRuntime("allocate_large", {e.i64(size.bytes), e.i64(size.alignment)},
                         {Kind::Pointer})[0];
  }
  const Callee callee =
      e.unit.helper(fmt::format("allocate.{}", size.bytes), {{}, {Kind::Pointer}},
                    Inlining::Allowed, [size](Emitter& inner) { writeAllocate(inner, size); });
  return e.call(callee, {})[0];
}

void FixedLayouts::deallocate(Emitter& e, Reg cell, CellSize size) {
  if (!runtime::isSmall(size.bytes, size.alignment)) {
    e.callRuntime("free_large", {cell});
    return;
  }
  const AliasClass alias = e.unit.shapes.aliases().freeList;
  Reg head = freeListHead(e, size);
  e.store(e.load(Kind::Pointer, head, alias), cell);
  e.store(cell, head, alias);
}

}  // namespace sprout::codegen
