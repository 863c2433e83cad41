#pragma once

// Reading and building Strings and arrays of plain values from C++.

#include <cstdint>
#include <span>
#include <string_view>

#include <utf8/unchecked.h>

#include "runtime/memory/array.h"
#include "runtime/memory/system_memory.h"
#include "runtime/process/short_bytes.h"

namespace sprout::runtime {

// A String or a [u8].
using Text = Array;

template <class T>
inline constexpr ElementType kPlain = {.size = sizeof(T), .alignment = alignof(T)};

template <class T>
T* elementsOf(Array* array) {
  return reinterpret_cast<T*>(array + 1);
}

template <class T>
std::span<const T> spanOf(const Array* array) {
  return {reinterpret_cast<const T*>(array + 1), static_cast<std::size_t>(array->length)};
}

inline std::string_view view(const Text* text) {
  return {reinterpret_cast<const char*>(text + 1), static_cast<std::size_t>(text->length)};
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
  if (--array->count == 0) freeArray(array);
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

inline void appendChar(Text*& text, std::uint32_t character) {
  char bytes[4];
  append(text, {bytes, utf8::unchecked::append(character, bytes)});
}

inline Text* makeText(std::string_view bytes) {
  const std::size_t size = alignUp(sizeof(Text) + bytes.size(), kSizeStep);
  auto* text = static_cast<Text*>(allocate(size));
  *text = {.count = 1,
           .smallSize = isSmall(size, 1) ? static_cast<std::uint32_t>(size) : 0,
           .length = static_cast<std::int64_t>(bytes.size()),
           .capacity = static_cast<std::int64_t>(size - sizeof(Text))};
  copyBytes(elementsOf<char>(text), bytes.data(), bytes.size());
  return text;
}

inline bool isContinuationByte(char byte) { return (byte & 0xC0) == 0x80; }

inline std::int64_t countCharacters(std::string_view text) {
  std::int64_t count = 0;
  for (const char byte : text) count += isContinuationByte(byte) ? 0 : 1;
  return count;
}

bool isUtf8(std::string_view bytes);

}  // namespace sprout::runtime
