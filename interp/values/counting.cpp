#include "interp/values/counting.h"

#include "runtime/memory/drop_list.h"
#include "runtime/memory/parts.h"

namespace sprout::interp {
namespace {

// Objects nested deeper than this go to the runtime's work list.
constexpr unsigned kMaxDestroyDepth = 100;

// `value` is a record or an enum. Its size is a multiple of a word, and no tag crosses two.
[[gnu::always_inline]] inline const Contents& contentsOf(const std::byte* value,
                                                         const Witness& witness) {
  const std::size_t byte = witness.tag.offset % kWordSize;
  const Word tag = load(value + (witness.tag.offset - byte)) >> (8 * byte);
  const Word variant = (tag - witness.firstTag) & witness.tagMask;
  return witness.variants[variant < witness.variants.size() ? variant : witness.otherwise];
}

[[gnu::always_inline]] inline const Contents& cellContentsOf(const std::byte* cell,
                                                             const Witness& witness) {
  if (witness.tagMask == 0) return witness.variants[witness.otherwise];
  return witness.variants[load(cell + witness.tag.offset, sizeof(std::uint32_t)) & witness.tagMask];
}

[[gnu::always_inline]] inline void retainPart(const std::byte* value, const Witness& witness) {
  if (!witness.isCounted()) return retainValue(value, witness);
  retainWord(load(value));
}

void destroyListed(void* object, const void* context) {
  const auto& witness = *static_cast<const Witness*>(context);
  witness.destroy(static_cast<std::byte*>(object), witness, 0);
}

// Any other object with this count just has that many references.
void unlinkIfArray(Word object, const Witness& witness) {
  if (witness.element != nullptr) runtime::sprout_array_unlink(toPointer<runtime::Array>(object));
}

[[gnu::always_inline]] inline void releasePart(const std::byte* value, const Witness& witness,
                                               unsigned depth) {
  if (!witness.isCounted()) return releaseValue(value, witness, depth);
  const Word word = load(value);
  if (!isObject(word) || (--countOf(word) & ~runtime::kLinked) != 0) return;
  if (countOf(word) != 0) [[unlikely]] {
    return unlinkIfArray(word, witness);
  }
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
  if (countOf(object) != 0) return unlinkIfArray(object, witness);
  // Strings are the commonest, and this path has no registers to save.
  if (witness.element != nullptr && witness.element->isTrivial()) {
    auto* array = toPointer<runtime::Array>(object);
    if (array->smallSize != 0) return runtime::freeArray(array);
  }
  witness.destroy(toPointer(object), witness, 0);
}

void retainValue(const std::byte* value, const Witness& witness) {
  for (const Part& part : contentsOf(value, witness).parts) {
    retainPart(value + part.offset, *part.witness);
  }
}

void retainParts(const std::byte* value, const Contents& contents) {
  for (const Part& part : contents.parts) retainPart(value + part.offset, *part.witness);
}

void retainElements(const runtime::ElementType* type, void* first, std::int64_t count) {
  const auto& element = *static_cast<const Witness*>(type);
  const auto* values = static_cast<const std::byte*>(first);
  for (std::int64_t i = 0; i < count; ++i) retainPart(values + i * element.size, element);
}

void releaseValue(const std::byte* value, const Witness& witness, unsigned depth) {
  for (const Part& part : contentsOf(value, witness).parts) {
    releasePart(value + part.offset, *part.witness, depth);
  }
}

void releaseElements(const std::byte* first, std::int64_t count, const Witness& element,
                     unsigned depth) {
  if (element.isTrivial()) return;
  for (std::int64_t i = 0; i < count; ++i) releasePart(first + i * element.size, element, depth);
}

void dropElements(const runtime::ElementType* type, void* first, std::int64_t count) {
  releaseElements(static_cast<const std::byte*>(first), count, *static_cast<const Witness*>(type));
}

Word copyShared(std::byte* holder, const Witness& witness) {
  const Word shared = load(holder);
  void* copy = nullptr;
  if (witness.element != nullptr) {
    copy = runtime::sprout_array_unshare(toPointer<runtime::Array>(shared), witness.element);
  } else {
    const Contents& contents = cellContentsOf(toPointer(shared), witness);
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
  destroyCell(object, cellContentsOf(object, witness), depth);
}

void destroyDyn(std::byte* object, const Witness& witness, unsigned depth) {
  destroyCell(object, caseOf(object, *witness.cases).cell, depth);
}

void destroyClosure(std::byte* object, const Witness& /*witness*/, unsigned depth) {
  destroyCell(object, *reinterpret_cast<const ClosureHeader*>(object)->contents, depth);
}

}  // namespace sprout::interp
