#include "interp/values/counting.h"

#include "runtime/memory/drop_list.h"

namespace sprout::interp {
namespace {

// Objects nested deeper than this go to the runtime's work list.
constexpr unsigned kMaxDestroyDepth = 100;

Word loadTag(const std::byte* value, ir::TagSlot tag) {
  const std::byte* address = value + tag.offset;
  switch (tag.width) {
    case 1: return load(address, 1);
    case 2: return load(address, 2);
    case 4: return load(address, 4);
    default: return load(address);
  }
}

// `value` is a record, an enum or the cell of a box.
[[gnu::always_inline]] inline const Contents& contentsOf(const std::byte* value,
                                                         const Witness& witness) {
  const ir::Layout& layout = *witness.layout;
  if (layout.tag.width == 0) return witness.variants[layout.payloadVariant];
  const Word variant =
      (loadTag(value, layout.tag) - layout.firstValue) & byteMask(layout.tag.width);
  return witness.variants[variant < witness.variants.size() ? variant : layout.payloadVariant];
}

void destroyListed(void* object, const void* context) {
  const auto& witness = *static_cast<const Witness*>(context);
  witness.destroy(static_cast<std::byte*>(object), witness, 0);
}

[[gnu::always_inline]] inline void releasePart(const std::byte* value, const Witness& witness,
                                               unsigned depth) {
  if (!witness.isCounted()) return releaseValue(value, witness, depth);
  const Word word = load(value);
  if (!isObject(word) || --countOf(word) != 0) return;
  if (depth < kMaxDestroyDepth) [[likely]] {
    return witness.destroy(toPointer(word), witness, depth + 1);
  }
  runtime::sprout_destroy_deep(toPointer(word), destroyListed, &witness);
}

[[gnu::always_inline]] inline void destroyCell(std::byte* cell, const Contents& contents,
                                               unsigned depth) {
  for (const Part& part : contents.parts) releasePart(cell + part.offset, *part.witness, depth);
  runtime::deallocate(cell, contents.cellSize);
}

}  // namespace

void destroy(Word object, const Witness& witness) {
  witness.destroy(toPointer(object), witness, 0);
}

void retainValue(const std::byte* value, const Witness& witness) {
  if (witness.isCounted()) {
    retainWord(load(value));
  } else {
    retainParts(value, contentsOf(value, witness));
  }
}

void retainParts(const std::byte* value, const Contents& contents) {
  for (const Part& part : contents.parts) retainValue(value + part.offset, *part.witness);
}

void retainElements(const runtime::ElementType* type, void* first, std::int64_t count) {
  const auto& element = *static_cast<const Witness*>(type);
  const auto* values = static_cast<const std::byte*>(first);
  for (std::int64_t i = 0; i < count; ++i) retainValue(values + i * element.size, element);
}

void releaseValue(const std::byte* value, const Witness& witness, unsigned depth) {
  if (witness.isCounted()) return releasePart(value, witness, depth);
  for (const Part& part : contentsOf(value, witness).parts) {
    releasePart(value + part.offset, *part.witness, depth);
  }
}

void releaseElements(const std::byte* first, std::int64_t count, const Witness& element,
                     unsigned depth) {
  if (element.isTrivial()) return;
  for (std::int64_t i = 0; i < count; ++i) releasePart(first + i * element.size, element, depth);
}

Word copyShared(std::byte* holder, const Witness& witness) {
  const Word shared = load(holder);
  void* copy = nullptr;
  if (witness.element != nullptr) {
    copy = runtime::sprout_array_unshare(toPointer<runtime::Array>(shared), witness.element);
  } else {
    const Contents& contents = contentsOf(toPointer(shared), witness);
    copy = std::memcpy(runtime::allocate(contents.cellSize), toPointer(shared), contents.cellSize);
    retainParts(toPointer(shared), contents);
    countOf(toWord(copy)) = 1;
    --countOf(shared);
  }
  store(holder, toWord(copy));
  return toWord(copy);
}

void destroyArray(std::byte* object, const Witness& witness, unsigned depth) {
  auto* array = reinterpret_cast<runtime::Array*>(object);
  const Witness& element = *witness.element;
  if (!element.isTrivial()) {
    releaseElements(elementAt(toWord(array), 0, element), array->length, element, depth);
  }
  runtime::freeArray(array);
}

void destroyBox(std::byte* object, const Witness& witness, unsigned depth) {
  destroyCell(object, contentsOf(object, witness), depth);
}

void destroyClosure(std::byte* object, const Witness& /*witness*/, unsigned depth) {
  destroyCell(object, *reinterpret_cast<const ClosureHeader*>(object)->contents, depth);
}

}  // namespace sprout::interp
