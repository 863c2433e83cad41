#include "codegen/values/arrays.h"

#include <cstddef>

#include "codegen/values/counting.h"
#include "runtime/abi/abi.h"

namespace sprout::codegen {
namespace {

// No array takes this many bytes, so adding to an index or doubling it never overflows.
constexpr std::uint64_t kLengthLimit = std::uint64_t{1} << 57;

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
    if (!layout.isTrivial && e.unit.partTypes.contains(array)) {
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
      isUnshared_(array.isUnshared) {}

// Storing again what the runtime has just stored lets LLVM know it.
ArrayView ArrayView::fresh(Emitter& e, ir::TypeId type, Reg word, Reg length) {
  ArrayView array(e, valueOf(type, {word}));
  e.store(e.constant(Kind::I32, 1), word, e.unit.shapes.aliases().count);
  array.setLength(length);
  return array;
}

ArrayView ArrayView::withCapacity(Emitter& e, ir::TypeId type, Reg capacity) {
  Reg word = e.callRuntime("array_new", {describeElements(e, type), capacity}, {Kind::Pointer})[0];
  return fresh(e, type, word, e.i64(0));
}

Value ArrayView::ofElements(Emitter& e, ir::TypeId type, std::size_t count,
                            const std::function<Value(std::size_t)>& element) {
  ArrayView array = withCapacity(e, type, e.i64(count));
  for (std::size_t i = 0; i < count; ++i) {
    const Value value = element(i);
    store(e, value, array.element(e.i64(i)).address);
  }
  array.setLength(e.i64(count));
  return array.value();
}

ArrayView ArrayView::repeat(Emitter& e, ir::TypeId type, const Value& element, Reg count,
                            Span span) {
  Reg word =
      e.callRuntime("array_repeat",
                    {describeElements(e, type), inMemory(e, element).address, count, e.site(span)},
                    {Kind::Pointer})[0];
  drop(e, element);
  return fresh(e, type, word, count);
}

Reg ArrayView::headerField(std::uint64_t offset) const {
  Reg field = e_.load(Kind::I64, e_.offset(word_, offset), e_.unit.shapes.headerAlias(type_));
  const Shape& element = e_.shape(elementType_);
  e_.limitRange(field, 0, element.isOpaque || element.layout.size == 0 ? INT64_MIN : kLengthLimit);
  return field;
}

Reg ArrayView::length() const { return headerField(offsetof(runtime::Array, length)); }

void ArrayView::setLength(Reg length) {
  e_.store(length, e_.offset(word_, offsetof(runtime::Array, length)),
           e_.unit.shapes.headerAlias(type_));
}

Reg ArrayView::firstElement() const {
  if (!e_.unit.partTypes.contains(type_)) {
    return e_.offset(word_, runtime::elementsOffset(e_.layout(elementType_).alignment));
  }
  return e_.load(Kind::Pointer, e_.offset(word_, offsetof(runtime::Array, elements)),
                 e_.unit.shapes.headerAlias(type_));
}

Value ArrayView::element(Reg index) const {
  return valueAt(elementType_,
                 e_.on(elementType_).elementAddress(e_, elementType_, firstElement(), index));
}

void ArrayView::checkIndex(Reg index, Span span) const {
  Reg count = length();
  e_.panicIf(e_.compare(LLVMIntUGE, index, count), "index", span, {index, count});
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
  word_ = e_.unless(e_.invert(isUnique(e_, value())), word_,
                    [&] { return replace("array_unshare", {}, RuntimeRole::SlowPath); });
}

void ArrayView::shorten(Reg length) {
  word_ = e_.unless(e_.invert(isUnique(e_, value())), word_, [&] {
    return replace("array_unshare_start", {length}, RuntimeRole::SlowPath);
  });
  dropElements(length, this->length());
  setLength(length);
}

void ArrayView::reserve(Reg more) {
  Reg capacity = headerField(offsetof(runtime::Array, capacity));
  Reg hasRoom = knownInteger(more) == 1
                    ? e_.compare(LLVMIntSLT, length(), capacity)
                    : e_.compare(LLVMIntSLE, more, e_.exact(LLVMSub, capacity, length()));
  Reg isReady = e_.binary(LLVMAnd, isUnique(e_, value()), hasRoom);
  word_ = e_.unless(e_.invert(isReady), word_,
                    [&] { return replace("array_reserve", {more}, RuntimeRole::SlowPath); });
}

void ArrayView::push(const Value& element) {
  Reg end = length();
  reserve(e_.i64(1));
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
