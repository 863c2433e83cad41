#include "codegen/values/arrays.h"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "codegen/values/counting.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

// No array takes this many bytes, so adding to an index or doubling it never overflows.
constexpr std::uint64_t kLengthLimit = std::uint64_t{1} << 57;
// Up to this many copies of an element are stored one by one, where LLVM can follow them.
constexpr std::uint64_t kMostUnrolledCopies = 16;

// One of the functions of a runtime::ElementType.
Reg glueForEach(Emitter& e, std::string_view role, ir::TypeId element,
                void (*visit)(Emitter&, const Value&)) {
  const auto write = [element, visit](Emitter& inner) {
    inner.count(inner.i64(0), inner.parameter(2), [&](Reg index) {
      Reg address = inner.element(inner.parameter(1), index, inner.layout(element).size);
      visit(inner, valueAt(element, address));
    });
    inner.leave({});
  };
  return e.unit.glue({role, element, {{Kind::Pointer, Kind::Pointer, Kind::I64}}}, write).function;
}

Reg describeKnownElements(Emitter& e, ir::TypeId array) {
  const ir::TypeId element = e.type(array).element();
  return e.unit.constants.once("elements", element, [&] {
    using runtime::ElementType;
    const ir::Layout& layout = e.layout(element);
    Image image{std::string(sizeof(ElementType), '\0')};
    image.write(offsetof(ElementType, size), sizeof(std::size_t), layout.size);
    image.write(offsetof(ElementType, alignment), sizeof(std::size_t), layout.alignment);
    if (!layout.isTrivial) {
      image.pointers.push_back(
          {offsetof(ElementType, retain), glueForEach(e, "retain_elements", element, retain)});
    }
    if (!layout.isTrivial && (e.unit.partTypes.contains(array) || e.unit.mono.hasThreads)) {
      const auto release = [](Emitter& inner, const Value& value) { drop(inner, value); };
      image.pointers.push_back(
          {offsetof(ElementType, release), glueForEach(e, "release_elements", element, release)});
    }
    return e.module().addGlobal("elements", image, alignof(ElementType), Access::ReadOnly);
  });
}

Reg roleByte(Emitter& e, runtime::ArrayRole role) {
  return e.constant(Kind::I8, static_cast<std::uint64_t>(role));
}

// The runtime::ElementType for an array type.
Reg describeElements(Emitter& e, ir::TypeId array) {
  return e.on(array).ask(e, array, std::bind_front(describeKnownElements, std::ref(e)));
}

}  // namespace

void checkIndex(Emitter& e, Reg index, Reg length, Span span) {
  e.panicIf(e.compare(LLVMIntUGE, index, length), "index", span, {index, length});
}

Reg FixedLayouts::elementAddress(Emitter& e, ir::TypeId element, Reg first, Reg index) {
  const ir::Layout& layout = e.layout(element);
  return layout.size == 0 ? first : e.element(first, index, layout.size);
}

ArrayView::ArrayView(Emitter& e, const Value& array)
    : e_(e),
      type_(array.type),
      elementType_(e.type(array.type).element()),
      place_(array.address),
      word_(wordOf(e, array)),
      isUnshared_(array.isUnshared),
      hasRoom_(array.hasRoom) {}

// Storing again what the runtime has just stored lets LLVM know it.
ArrayView ArrayView::fresh(Emitter& e, ir::TypeId type, Reg word, Reg length) {
  ArrayView array(e, valueOf(type, {word}));
  e.store(e.constant(Kind::I32, 1), word, e.unit.shapes.aliases().count);
  array.setLength(length);
  return array;
}

// The stores have no alias class, as a cell's bytes may just have held another type.
ArrayView ArrayView::withHeader(Emitter& e, ir::TypeId type, Reg word,
                                const runtime::Array& header) {
  std::uint32_t afterCount = 0;
  std::memcpy(&afterCount, &header.smallSize, sizeof afterCount);
  e.store(e.constant(Kind::I32, header.count), word);
  e.store(e.constant(Kind::I32, afterCount), e.offset(word, offsetof(runtime::Array, smallSize)));
  e.store(e.i64(header.length), e.offset(word, offsetof(runtime::Array, length)));
  e.store(e.i64(header.capacity), e.offset(word, offsetof(runtime::Array, capacity)));
  // LLVM keeps nothing in registers whose address is stored, and the runtime never sees a frame's.
  if (header.smallSize != 0 || e.unit.partTypes.contains(type)) {
    const std::size_t alignment = e.layout(e.type(type).element()).alignment;
    e.store(e.offset(word, runtime::elementsOffset(alignment)),
            e.offset(word, offsetof(runtime::Array, elements)));
  }
  return {e, valueOf(type, {word})};
}

// The runtime has its own rules for the capacity of text, and of elements that take no space.
ArrayView ArrayView::withLength(Emitter& e, ir::TypeId type, std::uint64_t length) {
  const ir::Layout& element = e.layout(e.type(type).element());
  const std::uint64_t bytes =
      alignedTo(sizeof(runtime::Array) + length * element.size, runtime::kSizeStep);
  if (!e.unit.optimises() || e.type(type).hasParameter || element.size <= 1 ||
      !runtime::isSmall(bytes, element.alignment)) {
    ArrayView array = withCapacity(e, type, e.i64(length));
    array.setLength(e.i64(length));
    return array;
  }
  runtime::Array header{.count = 1};
  header.smallSize = bytes;
  header.length = header.capacity = length;
  return withHeader(e, type, allocate(e, {bytes, runtime::kSizeStep}), header);
}

ArrayView ArrayView::withCapacity(Emitter& e, ir::TypeId type, Reg capacity) {
  Reg word = e.callRuntime("array_new", {describeElements(e, type), capacity}, {Kind::Pointer},
                           RuntimeRole::Allocates)[0];
  return fresh(e, type, word, e.i64(0));
}

// The frame has a reference of its own, so no drop frees the array.
ArrayView ArrayView::onStack(Emitter& e, ir::TypeId type, std::uint64_t length) {
  const ir::Layout& element = e.layout(e.type(type).element());
  Reg word = e.stackSlot(runtime::elementsOffset(element.alignment) + length * element.size,
                         std::max<std::uint64_t>(element.alignment, alignof(runtime::Array)));
  runtime::Array header{.count = 2};
  header.length = header.capacity = length;
  return withHeader(e, type, word, header);
}

Value ArrayView::ofElements(Emitter& e, ir::TypeId type, std::size_t count,
                            const std::function<Value(std::size_t)>& element) {
  const ArrayView array = withLength(e, type, count);
  array.fill(count, element);
  return array.value();
}

ArrayView ArrayView::repeat(Emitter& e, ir::TypeId type, const Value& element, Reg count,
                            Span span) {
  const std::uint64_t few = knownInteger(count).value_or(0);
  if (few != 0 && few <= kMostUnrolledCopies && e.layout(element.type).isTrivial &&
      !e.shape(element.type).isInMemory) {
    const ArrayView array = withLength(e, type, few);
    array.fill(few, element);
    return array;
  }
  Reg word =
      e.callRuntime("array_repeat",
                    {describeElements(e, type), inMemory(e, element).address, count, e.site(span)},
                    {Kind::Pointer}, RuntimeRole::Allocates)[0];
  drop(e, element);
  return fresh(e, type, word, count);
}

Reg ArrayView::headerField(std::uint64_t offset) const {
  Reg field = e_.load(Kind::I64, e_.offset(word_, offset), e_.unit.shapes.sizeAlias(type_));
  const Shape& element = e_.shape(elementType_);
  e_.limitRange(field, 0, element.isOpaque || element.layout.size == 0 ? INT64_MIN : kLengthLimit);
  return field;
}

Reg ArrayView::length() const { return headerField(offsetof(runtime::Array, length)); }

Reg ArrayView::room() const {
  return e_.exact(LLVMSub, headerField(offsetof(runtime::Array, capacity)), length());
}

void ArrayView::fill(std::size_t count, const std::function<Value(std::size_t)>& make) const {
  for (std::size_t i = 0; i < count; ++i) {
    const Value value = make(i);
    initialise(e_, value, element(e_.i64(i)).address);
  }
}

void ArrayView::fill(std::size_t count, const Value& value) const {
  if (count <= kMostUnrolledCopies) return fill(count, [&](std::size_t /*i*/) { return value; });
  e_.countFrom(e_.i64(0), e_.i64(count), false,
               [&](Reg index) { initialise(e_, value, element(index).address); });
}

void ArrayView::setLength(Reg length) {
  e_.store(length, e_.offset(word_, offsetof(runtime::Array, length)),
           e_.unit.shapes.sizeAlias(type_));
}

Reg ArrayView::firstElement() const {
  if (!e_.unit.partTypes.contains(type_)) {
    return e_.offset(word_, runtime::elementsOffset(e_.layout(elementType_).alignment));
  }
  return e_.load(Kind::Pointer, e_.offset(word_, offsetof(runtime::Array, elements)),
                 e_.unit.shapes.elementsAlias(type_));
}

Value ArrayView::element(Reg index) const {
  return valueAt(elementType_,
                 e_.on(elementType_).elementAddress(e_, elementType_, firstElement(), index));
}

void ArrayView::checkIndex(Reg index, Span span) const {
  codegen::checkIndex(e_, index, length(), span);
}

Value ArrayView::copyRange(Reg start, Reg end) const {
  Reg word = e_.callRuntime("array_part", {word_, describeElements(e_, type_), start, end},
                            {Kind::Pointer})[0];
  return valueOf(type_, {word});
}

Reg ArrayView::view(Reg start, Reg end) const {
  using runtime::Array;
  Reg first = element(start).address;
  Reg header = e_.stackSlot(sizeof(Array), alignof(Array));
  const auto set = [&](std::size_t offset, Reg value) {
    e_.store(value, e_.offset(header, offset), e_.unit.shapes.headerAlias(type_));
  };
  e_.store(e_.constant(Kind::I32, runtime::kStaticCount), header, e_.unit.shapes.aliases().count);
  set(offsetof(Array, role), roleByte(e_, runtime::ArrayRole::View));
  set(offsetof(Array, isDisplaced), e_.constant(Kind::I8, 1));
  set(offsetof(Array, length), e_.exact(LLVMSub, end, start));
  set(offsetof(Array, viewed), word_);
  set(offsetof(Array, elements), first);
  return header;
}

Reg ArrayView::isPart() const {
  Reg role = e_.load(Kind::I8, e_.offset(word_, offsetof(runtime::Array, role)),
                     e_.unit.shapes.headerAlias(type_));
  return e_.compare(LLVMIntEQ, role, roleByte(e_, runtime::ArrayRole::Part));
}

void ArrayView::dropElements(Reg start, Reg end, Reg depth) const {
  if (e_.layout(elementType_).isTrivial) return;
  Reg isLong =
      e_.compare(LLVMIntSGE, e_.exact(LLVMSub, end, start), e_.i64(runtime::kLeastSweptLength));
  e_.count(start, end, [&](Reg index) {
    Reg done = e_.exact(LLVMSub, index, start);
    Reg intoStep = e_.binary(LLVMURem, done, e_.i64(runtime::kSweepInterval));
    e_.when(e_.binary(LLVMAnd, isLong, e_.compare(LLVMIntEQ, intoStep, e_.i64(0))), Odds::Unlikely,
            [&] { e_.callRuntime("sweep", {}); });
    drop(e_, element(index), depth);
  });
}

Reg ArrayView::replace(std::string_view function, ListOf<Reg> more, RuntimeRole role) {
  Regs arguments;
  arguments.add(word_);
  arguments.add(describeElements(e_, type_));
  for (Reg argument : more) arguments.add(argument);
  Reg changed = e_.callRuntime(function, arguments, {Kind::Pointer}, role)[0];
  store(e_, valueOf(type_, {changed}), place_);
  return changed;
}

void ArrayView::unshare() {
  if (isUnshared_) return;
  word_ = e_.unless(e_.invert(isUnique(e_, value())), word_, [&] {
    Reg count = length();
    return fresh(e_, type_, replace("array_unshare", {}, RuntimeRole::SlowPath), count).word_;
  });
}

void ArrayView::shorten(Reg length) {
  word_ = e_.unless(e_.invert(isUnique(e_, value())), word_, [&] {
    return replace("array_unshare_start", {length}, RuntimeRole::SlowPath);
  });
  dropElements(length, this->length());
  setLength(length);
}

void ArrayView::reserve(Reg more) {
  Reg isReady =
      knownInteger(more) == 1
          ? e_.compare(LLVMIntSLT, length(), headerField(offsetof(runtime::Array, capacity)))
          : e_.compare(LLVMIntSLE, more, room());
  if (!isUnshared_) isReady = e_.binary(LLVMAnd, isUnique(e_, value()), isReady);
  word_ = e_.unless(e_.invert(isReady), word_,
                    [&] { return replace("array_reserve", {more}, RuntimeRole::SlowPath); });
}

void ArrayView::push(const Value& element) {
  Reg end = length();
  if (!hasRoom_) reserve(e_.i64(1));
  store(e_, element, this->element(end).address);
  setLength(e_.exact(LLVMAdd, end, e_.i64(1)));
}

void ArrayView::appendRange(const ArrayView& source, Reg start, Reg end) {
  word_ = replace("array_append_range", {source.word_, start, end}, RuntimeRole::Ordinary);
}

void ArrayView::moveElement(Reg from, Reg to) {
  word_ = replace("array_move_element", {from, to}, RuntimeRole::Ordinary);
}

}  // namespace sprout::codegen
