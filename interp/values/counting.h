#pragma once

// Reference counting, driven by witness tables. The slow paths save the caller's registers, so that
// the nodes which inline the fast ones need no stack frame.

#include "interp/values/witness.h"
#include "interp/values/word.h"

namespace sprout::interp {

inline bool isObject(Word word) { return word >= kFirstAddress; }
inline std::uint32_t& countOf(Word object) { return toPointer<runtime::Object>(object)->count; }

inline Word retainWord(Word word) {
  if (isObject(word)) runtime::incrementCount(countOf(word));
  return word;
}

// For an object whose count has dropped to 0 or to `kLinked`.
[[clang::preserve_most]] void destroy(Word object, const Witness& witness);

inline void releaseWord(Word word, const Witness& witness) {
  if (isObject(word) && (--countOf(word) & ~runtime::kLinked) == 0) destroy(word, witness);
}

// These two take a record or an enum.
void retainValue(const std::byte* value, const Witness& witness);
void releaseValue(const std::byte* value, const Witness& witness, unsigned depth = 0);

[[clang::preserve_most]] void retainParts(const std::byte* value, const Contents& contents);
void releaseElements(const std::byte* first, std::int64_t count, const Witness& element,
                     unsigned depth = 0);

// Replaces the shared array or box at `holder` by a copy of its own, and returns that.
[[gnu::cold, clang::preserve_most]] Word copyShared(std::byte* holder, const Witness& witness);

inline Word unshare(std::byte* holder, const Witness& witness) {
  const Word object = load(holder);
  if (countOf(object) != 1) [[unlikely]] {
    return copyShared(holder, witness);
  }
  return object;
}

inline std::byte* firstElement(Word array) {
  return static_cast<std::byte*>(toPointer<runtime::Array>(array)->elements);
}

inline std::byte* elementAt(Word array, std::int64_t index, const Witness& element) {
  return firstElement(array) + index * element.size;
}

inline const DynCase& caseOf(const std::byte* cell, const DynCases& cases) {
  return cases[load(cell + ir::kDynNumber.offset, ir::kDynNumber.width)];
}

// The entries of witness tables.
void retainElements(const runtime::ElementType* type, void* first, std::int64_t count);
void dropElements(const runtime::ElementType* type, void* first, std::int64_t count);
void destroyArray(std::byte* object, const Witness& witness, unsigned depth);
void destroyBox(std::byte* object, const Witness& witness, unsigned depth);
void destroyDyn(std::byte* object, const Witness& witness, unsigned depth);
void destroyClosure(std::byte* object, const Witness& witness, unsigned depth);

}  // namespace sprout::interp
