#pragma once

// Reading and building Strings and arrays of plain values from C++.

#include <cstdint>
#include <span>
#include <string_view>

#include <utf8/unchecked.h>

#include "runtime/memory/array.h"
#include "runtime/memory/parts.h"
#include "runtime/memory/system_memory.h"
#include "runtime/process/short_bytes.h"

namespace sprout::runtime {

// A String or a [u8].
using Text = Array;

template <class T>
inline constexpr ElementType kPlain = {.size = sizeof(T), .alignment = alignof(T)};

template <class T>
T* elementsOf(Array* array) {
  return static_cast<T*>(array->elements);
}

template <class T>
std::span<const T> spanOf(const Array* array) {
  return {static_cast<const T*>(array->elements), static_cast<std::size_t>(array->length)};
}

inline std::string_view view(const Text* text) {
  return {static_cast<const char*>(text->elements), static_cast<std::size_t>(text->length)};
}

// Unlike `substr`, never throws, which would need the C++ library.
inline std::string_view between(std::string_view text, std::size_t start, std::size_t end) {
  return {text.data() + start, end - start};
}

inline Array* emptyArray() {
  incrementCount(sprout_empty_array.count);
  return &sprout_empty_array;
}

// For an array whose elements need no drop.
inline void releasePlain(Array* array) {
  if (array->count == 1 || releaseShared(array)) freeArray(array);
}

// Unshares the array and returns where `more` elements can be written after its last.
template <class T>
T* roomFor(Array*& array, std::int64_t more) {
  if (array->count != 1 || array->capacity - array->length < more) [[unlikely]] {
    array = sprout_array_reserve(array, &kPlain<T>, more);
  }
  return elementsOf<T>(array) + array->length;
}

// The array takes over what the value refers to, so it must be unshared or empty.
template <class T>
void push(Array*& array, T value) {
  *roomFor<T>(array, 1) = value;
  ++array->length;
}

[[gnu::always_inline]] inline void append(Text*& text, std::string_view bytes) {
  char* room = roomFor<char>(text, bytes.size());
  text->length += bytes.size();
  copyBytes(room, bytes.data(), bytes.size());
}

// The bytes of `text`, which stay where they are while `out` grows. They may be a part of `out`,
// and would move at its first change.
inline std::string_view viewForAppending(Text*& out, const Text* text) {
  roomFor<char>(out, text->length);
  return view(text);
}

inline void appendChar(Text*& text, std::uint32_t character) {
  char bytes[4];
  append(text, {bytes, utf8::unchecked::append(character, bytes)});
}

inline Text* makeText(std::string_view bytes) {
  const std::size_t size = alignUp(sizeof(Text) + bytes.size(), kSizeStep);
  auto* text = static_cast<Text*>(allocate(size));
  *text = {.count = 1,
           .smallSize = static_cast<std::uint16_t>(isSmall(size, 1) ? size : 0),
           .length = static_cast<std::int64_t>(bytes.size()),
           .capacity = static_cast<std::int64_t>(size - sizeof(Text)),
           .elements = text + 1};
  copyBytes(elementsOf<char>(text), bytes.data(), bytes.size());
  return text;
}

// `piece`, which lies in `text`, in constant time.
inline Text* partOf(const Text* text, std::string_view piece) {
  if (!isWorthSharing(piece.size())) return makeText(piece);
  const std::int64_t start = piece.data() - view(text).data();
  return sprout_array_part(text, &kPlain<char>, start, start + piece.size());
}

inline bool isContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }

inline std::int64_t countCharacters(std::string_view text) {
  std::int64_t count = 0;
  for (const char byte : text) count += isContinuationByte(byte) ? 0 : 1;
  return count;
}

bool isUtf8(std::string_view bytes);

}  // namespace sprout::runtime
